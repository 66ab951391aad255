"""A private site: who has been invited in."""

import re
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from lobby.models import Invite, User
from realtime.session_cookies import own_name

WELCOME_LINK_LIFE = timedelta(days=7)
VISIT_LIFE = timedelta(days=1)
"""How long after opening an invite a visitor may still start playing, or sign up."""
JUST_INVITED = "speed.invited"


def is_allowed_in(request: HttpRequest) -> bool:
    user = request.user
    if not settings.SPEED_PRIVATE or came_by_invite(request):
        return True
    if not isinstance(user, User):
        return False
    return not user.is_guest or user.was_invited or Invite.objects.filter(accepted_by=user).exists()


def came_by_invite(request: HttpRequest) -> bool:
    remembered = request.get_signed_cookie(own_name("invited"), None, max_age=VISIT_LIFE)
    return bool(remembered or request.META.get(JUST_INVITED))


def let_in(request: HttpRequest) -> None:
    """Call this for a visitor who has shown a link or a code that they may use."""
    if not settings.SPEED_PRIVATE:
        return
    request.META[JUST_INVITED] = True
    if isinstance(user := request.user, User) and user.is_guest and not user.was_invited:
        User.objects.filter(pk=user.pk).update(was_invited=True)


def remember_invited(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """In a cookie and not a session, so that a chat app's preview of a link stores nothing."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.META.get(JUST_INVITED):
            response.set_signed_cookie(
                own_name("invited"),
                "yes",
                max_age=VISIT_LIFE,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware


def welcome_path() -> str:
    """The owner's own invite, for the first players, whom nobody else can invite."""
    return reverse("account_welcome", args=[_signer().sign("in")])


def find_welcome_path(text: str) -> str | None:
    found = re.search(r"/accounts/welcome/([\w.-]+)/", text)
    return found[0] if found else None


def is_welcome(token: str) -> bool:
    try:
        _signer().unsign(token, max_age=WELCOME_LINK_LIFE)
    except signing.BadSignature:
        return False
    return True


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="welcome link", sep=".")
