"""The members that a browser has played as, so that a new account cannot dodge a removal."""

from collections.abc import Mapping

from django.core import signing
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from realtime.access.session_cookies import cookie_options, own_name
from rooms.models import Member, Room

REMEMBERED_MEMBERS = 30
SALT = "places in rooms"


def remember_member(request: HttpRequest, response: HttpResponseBase, room: Room) -> None:
    """In a cookie, because signing in, up or out ends the session."""
    if not request.user.pk or "X-Live" in request.headers:
        return
    before = _member_ids(request.COOKIES)
    new = room.members.filter(user=request.user.pk).exclude(pk__in=before)
    if added := list(new.values_list("pk", flat=True)):
        response.set_cookie(
            own_name("places"),
            signing.dumps([*added, *before][:REMEMBERED_MEMBERS], salt=SALT),
            **cookie_options(request),
        )


def removed_on(cookies: Mapping[str, str]) -> QuerySet[Member]:
    """Those who played on this browser, and whom a host has removed and not allowed back."""
    return Member.objects.filter(pk__in=_member_ids(cookies), status=Member.Status.REMOVED)


def _member_ids(cookies: Mapping[str, str]) -> list[int]:
    try:
        return list(signing.loads(cookies.get(own_name("places"), ""), salt=SALT))
    except signing.BadSignature:
        return []
