"""Who may open a room, and watch its tables."""

from collections.abc import Mapping

from django.core import signing
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from games.models import Series
from lobby.limits import address
from lobby.views.lookup import WRONG_CODES
from realtime.session_cookies import own_name
from rooms.models import Room
from rooms.models.rooms import CODE_LIFE, IN_ROOM

REMEMBERED_SCREENS = 5


def path_for(code: str) -> str | None:
    return reverse("room", args=[code]) if Room.objects.filter(code=code).exists() else None


def look_up(request: HttpRequest, code: str) -> Room | None:
    """The room, if it opens for this reader. Raises `TooManyError` after many wrong codes."""
    room = Room.objects.filter(code=code).first()
    if room and code in _screens(request.COOKIES) and not room.has_expired:
        return room
    if room and _belongs(request, room):
        return room
    if room is None or room.has_expired:
        WRONG_CODES.spend(address(request))
        return None
    # Or a guesser could tell the right code from the rest.
    WRONG_CODES.check(address(request))
    return room


def remember_screen(request: HttpRequest, response: HttpResponse, room: Room) -> None:
    """A big screen has no session, so a cookie is what lets its sockets watch."""
    codes = [*dict.fromkeys([room.code, *_screens(request.COOKIES)])][:REMEMBERED_SCREENS]
    response.set_cookie(
        own_name("screen"),
        _signer().sign("-".join(codes)),
        max_age=CODE_LIFE,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def may_watch(series: Series, user_id: int | None, cookies: Mapping[str, str]) -> bool:
    if any(series.back_to == reverse("room", args=[code]) for code in _screens(cookies)):
        return True
    if user_id is None or not series.back_to:
        return False
    is_there = Q(members__user=user_id, members__status__in=IN_ROOM) | Q(host=user_id)
    return Room.objects.filter(is_there, tournaments__pairings__series=series).exists()


def _belongs(request: HttpRequest, room: Room) -> bool:
    user_id = request.user.pk
    if user_id is None:
        return False
    if room.is_hosted_by(user_id) or request.user.is_staff:
        return True
    return room.members.filter(user=user_id).exists()


def _screens(cookies: Mapping[str, str]) -> list[str]:
    try:
        return _signer().unsign(cookies.get(own_name("screen"), ""), CODE_LIFE).split("-")
    except signing.BadSignature:
        return []


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="big screen")
