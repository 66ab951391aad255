"""Guests: players who have not signed up."""

from datetime import timedelta
from typing import Any

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest
from django.utils import timezone

from games.models import Series
from lobby.accounts import extensions, rate_limits
from lobby.accounts.access import barriers, private_site
from lobby.accounts.data.deletion import delete_users
from lobby.accounts.devices import languages, players, rows
from lobby.limits import address
from lobby.models import Device, Invite, User
from lobby.names.generated import animal_in, made_up_name, with_number
from lobby.names.pictures import COLOURS

UNUSED_LIFE = timedelta(days=7)
CLEARED_AT_ONCE = 200


def player_for(request: HttpRequest) -> User:
    """The signed-in user. A visitor becomes a guest. Raises `BarredError` if they may not play."""
    barriers.check_may_play(request)
    if isinstance(request.user, User):
        return request.user
    guest = _new_guest(request, was_invited=private_site.came_by_invite(request))
    token = request.META.get("CSRF_COOKIE")
    auth.login(request, guest)
    if token:
        # Signing in changes the token, which would spoil the forms in the visitor's other tabs.
        # A new guest has nothing to protect yet, and signing up or in still changes it.
        request.META["CSRF_COOKIE"] = token
    return guest


def guest_of(request: HttpRequest) -> User | None:
    """Not a child in a leader's care, until the leader lets them sign up."""
    return request.user if isinstance(request.user, User) and request.user.may_sign_up else None


def known_as(guest: User) -> str:
    """Their name, as they have seen it."""
    aliases = (extension.last_alias(guest) for extension in extensions.registered)
    return guest.nickname or next(filter(None, aliases), guest.username)


def add_to_device(request: HttpRequest, nickname: str) -> None:
    """Make a new guest, and switch to them. Their colour is one that is free here, if any is."""
    here = players.players(request)
    was_invited = barriers.is_hosted(request) or private_site.came_by_invite(request)
    guest = _new_guest(request, nickname=nickname, was_invited=was_invited)
    taken = {player.user.picture.colour for player in here}
    free = (colour for colour in (guest.picture.colour, *COLOURS) if colour not in taken)
    guest.change(animal=animal_in(nickname), colour=next(free, ""))
    players.switch_to(request, guest)


def _new_guest(request: HttpRequest, **fields: Any) -> User:
    rate_limits.GUESTS.spend(address(request))
    return create_guest(language=languages.chosen_here(request), **fields)


def create_guest(**fields: Any) -> User:
    digits = 2
    while True:
        try:
            with transaction.atomic():
                name = with_number(made_up_name(), digits)
                return User.objects.create_user(name, is_guest=True, **fields)
        except IntegrityError:
            digits += 1


def clear_unused() -> int:
    """Delete what has expired, and old guests who never played. Returns how many guests."""
    SessionStore.clear_expired()
    rows.clear_expired()
    kept = Series.objects.filter(Q(closed_at=None) | Q(matches__isnull=False))
    unused = User.objects.filter(
        ~Exists(kept.filter(player_0=OuterRef("pk"))),
        ~Exists(kept.filter(player_1=OuterRef("pk"))),
        ~Exists(Invite.objects.open().filter(host=OuterRef("pk"))),
        ~Exists(
            Invite.objects.joined().filter(Q(host=OuterRef("pk")) | Q(accepted_by=OuterRef("pk")))
        ),
        Q(nickname="", animal="") | ~Exists(Device.objects.filter(user=OuterRef("pk"))),
        *(~extension.in_use() for extension in extensions.registered),
        is_guest=True,
        is_active=True,
        is_simulated=False,  # demo_data backdates them, and saves their games a moment later.
        date_joined__lt=timezone.now() - UNUSED_LIFE,
    )
    cleared = 0
    while True:
        # In short transactions, because on SQLite each one holds up every other write.
        with transaction.atomic():
            locked = [guest.pk for guest in unused.select_for_update()[:CLEARED_AT_ONCE]]
            # Filter again, in case one began a game while this waited for the lock.
            batch = list(unused.filter(pk__in=locked))
            delete_users(batch)
        cleared += len(batch)
        if len(locked) < CLEARED_AT_ONCE:
            return cleared
