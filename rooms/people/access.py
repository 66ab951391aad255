"""Who may open a room and watch its tables, and when its code lets someone into a private site."""

from collections.abc import Mapping
from typing import NamedTuple

from django.core import signing
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from games.models import Series
from lobby.accounts.access import barriers, private_site
from lobby.codes import ALPHABET, INVITE_LENGTH, find_invite_code
from lobby.codes.rude_words import is_rude
from lobby.limits import WRONG_CODES, address
from lobby.models import User
from realtime.access import sessions
from realtime.access.session_cookies import cookie_options, own_name
from realtime.access.session_store import SessionStore
from rooms.models import Member, Room
from rooms.models.rooms import CODE_LIFE, IN_ROOM, LATELY
from rooms.people import members, phones, roster
from rooms.tournaments import snapshots

REMEMBERED_SCREENS = 5


class Visit(NamedTuple):
    """A room, and the reader's relation to it."""

    room: Room
    belongs: bool
    """They are its host or staff, or have been in it. In a group's room: are in the group."""
    was_removed: bool
    """They were removed, or are not in the room and use a browser that a removed player used."""
    is_screen: bool
    """This browser has had its big screen open."""


def path_for(code: str) -> str | None:
    return reverse("room", args=[code]) if Room.objects.filter(code=code).exists() else None


def look_up(request: HttpRequest, code: str) -> Visit | None:
    """None if, for this reader, there is no such room. Raises `TooManyError`."""
    room = Room.objects.filter(code=code).first()
    visit = _visit(request, room) if room else None
    if visit and (visit.belongs or visit.was_removed or visit.is_screen):
        return visit
    if room is None or room.has_expired:
        WRONG_CODES.spend(address(request))
        return None
    # Refuse a right code too once the limit is hit, or guessing could go on.
    WRONG_CODES.check(address(request))
    return visit


def why_refused(request: HttpRequest, visit: Visit, *, as_screen: bool = False) -> str:
    """Empty if the reader may see its names, results and tables. Raises `BarredError`."""
    room = visit.room
    if visit.belongs:
        return ""
    if barriers.is_banned(request):
        raise barriers.BarredError(barriers.Barrier.BANNED)
    if not visit.was_removed:
        if as_screen and visit.is_screen:
            return ""
        is_child = isinstance(request.user, User) and request.user.is_sheltered
        is_open = not (room.locked or room.members_only or is_child)
        if is_open and (private_site.is_allowed_in(request) or is_invitation(room)):
            return ""
    state = snapshots.of(room)
    member = state.member_for(request.user.pk)
    if visit.was_removed and not (member and member.is_removed):
        return _("The host removed someone who played on this phone. Ask the host to let you in.")
    reason = members.why_not_join(state, request.user.pk)
    return reason or _("This code can't let you in just now. Ask the host for an invite.")


def is_invitation(room: Room) -> bool:
    """Whether its code lets a stranger into a private site."""
    state, since = snapshots.of(room), timezone.now() - LATELY
    is_in_use = room.host_seen_at > since or any(each.seen_at > since for each in state.in_room)
    if not is_in_use or members.why_not_join(state, None):
        return False
    # A banned or deleted member knows the code, and in a new browser looks like anyone else.
    put_out = room.members.filter(Q(user=None) | Q(user__is_active=False))
    return bool(room.host and private_site.may_invite(room.host)) and not put_out.exists()


@private_site.invitation_check
def _is_invitation_code(code: str) -> bool:
    room = Room.objects.select_related("host").filter(code=code).first()
    return bool(room and is_invitation(room))


def tv_key(room: Room) -> str:
    """Opens the big screen of a room that refuses visitors. It changes with the host."""
    seed = f"{_screen_id(room)} {room.host_id}"
    while True:
        digest = salted_hmac("tv key", seed, algorithm="sha256").digest()
        key = "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:INVITE_LENGTH])
        if not is_rude(key):
            return key
        seed += "+"


def is_tv_key(request: HttpRequest, room: Room, typed: str) -> bool:
    """Raises `TooManyError` after many wrong ones."""
    WRONG_CODES.check(address(request))
    is_right = constant_time_compare(find_invite_code(typed), tv_key(room))
    if not is_right:
        WRONG_CODES.spend(address(request))
    return is_right and bool(room.host and room.host.is_active)


def remember_screen(request: HttpRequest, response: HttpResponse, room: Room) -> None:
    """A big screen has no session, so a cookie lets it watch, even after the door is locked."""
    is_player = request.user.pk and room.members.filter(user=request.user.pk, status__in=IN_ROOM)
    if room.is_hosted_by(request.user.pk) or not is_player:
        _set_screens(request, response, [_screen_id(room), *_screens(request.COOKIES)])


def forget_screen(request: HttpRequest, response: HttpResponse, room: Room) -> None:
    """Drop a player's screen cookie, or they could sign out and watch after being removed."""
    screen_ids = _screens(request.COOKIES)
    if _screen_id(room) in screen_ids and not room.is_hosted_by(request.user.pk):
        _set_screens(request, response, [each for each in screen_ids if each != _screen_id(room)])


def _set_screens(request: HttpRequest, response: HttpResponse, screen_ids: list[str]) -> None:
    response.set_cookie(
        own_name("screen"),
        _signer().sign("-".join([*dict.fromkeys(screen_ids)][:REMEMBERED_SCREENS])),
        **cookie_options(request, CODE_LIFE),
    )


def may_watch(series: Series, user_id: int | None, cookies: Mapping[str, str]) -> bool:
    if not series.is_arranged:
        return False
    rooms = Room.objects.filter(tournaments__pairings__series=series)
    is_there = Q(members__user=user_id, members__status__in=IN_ROOM) | Q(host=user_id)
    if user_id is not None and rooms.filter(is_there).exists():
        return True
    if not (screen_ids := _screens(cookies)):
        return False
    if sessions.is_banned(SessionStore(cookies).as_it_came()[0]):
        return False
    shown = rooms.filter(expires_at__gt=timezone.now())
    shown = shown.exclude(pk__in=phones.removed_on(cookies).values("room"))
    if user_id is not None:
        removed = Member.objects.filter(user=user_id, status=Member.Status.REMOVED)
        shown = shown.exclude(pk__in=removed.values("room"))
    return any(_screen_id(room) in screen_ids for room in shown)


def _visit(request: HttpRequest, room: Room) -> Visit:
    user = request.user
    is_screen = _screen_id(room) in _screens(request.COOKIES) and not room.has_expired
    if room.is_hosted_by(user.pk) or user.is_staff:
        return Visit(room, belongs=True, was_removed=False, is_screen=is_screen)
    theirs = room.members.filter(user=user.pk).values_list("status", flat=True) if user.pk else []
    was_removed = Member.Status.REMOVED in theirs
    if room.members_only:
        return Visit(room, not was_removed and roster.has(room, user.pk), was_removed, is_screen)
    if not was_removed and not any(status in IN_ROOM for status in theirs):
        was_removed = phones.removed_on(request.COOKIES).filter(room=room).exists()
    return Visit(room, bool(theirs) and not was_removed, was_removed, is_screen)


def _screen_id(room: Room) -> str:
    """What a big screen's cookie holds."""
    return f"{room.code}.{room.screen_number}" if room.screen_number else room.code


def _screens(cookies: Mapping[str, str]) -> list[str]:
    try:
        return _signer().unsign(cookies.get(own_name("screen"), ""), CODE_LIFE).split("-")
    except signing.BadSignature:
        return []


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="big screen")
