"""Guests: players who have not signed up."""

from datetime import timedelta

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
from lobby.accounts.sessions import shared_phone
from lobby.limits import address
from lobby.models import Invite, User
from lobby.names.generated import made_up_name, with_number

UNUSED_LIFE = timedelta(days=7)
CLEARED_AT_ONCE = 200


def player_for(request: HttpRequest) -> User:
    """The signed-in user. A visitor becomes a guest. Raises `BarredError` if they may not play."""
    barriers.check_may_play(request)
    if isinstance(request.user, User):
        return request.user
    rate_limits.GUESTS.spend(address(request))
    guest = create_guest(was_invited=private_site.came_by_invite(request))
    token = request.META.get("CSRF_COOKIE")
    auth.login(request, guest)
    if token:
        # Signing in changes the token, which would spoil the forms in the visitor's other tabs.
        # A new guest has nothing to protect yet, and signing up or in still changes it.
        request.META["CSRF_COOKIE"] = token
    return guest


def guest_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) and request.user.is_guest else None


def own_guest(request: HttpRequest) -> User | None:
    """The guest on this phone, unless whoever is signing in or up has said it is someone else."""
    return None if shared_phone.answer(request) == shared_phone.LEAVE else guest_of(request)


def create_guest(*, was_invited: bool) -> User:
    digits = 2
    while True:
        try:
            with transaction.atomic():
                return User.objects.create_user(
                    with_number(made_up_name(), digits), is_guest=True, was_invited=was_invited
                )
        except IntegrityError:
            digits += 1


def clear_unused() -> int:
    """Delete expired sessions, and old guests who never played. Returns how many guests."""
    SessionStore.clear_expired()
    kept = Series.objects.filter(Q(closed_at=None) | Q(matches__isnull=False))
    unused = User.objects.filter(
        ~Exists(kept.filter(player_0=OuterRef("pk"))),
        ~Exists(kept.filter(player_1=OuterRef("pk"))),
        ~Exists(Invite.objects.open().filter(host=OuterRef("pk"))),
        ~Exists(
            Invite.objects.joined().filter(Q(host=OuterRef("pk")) | Q(accepted_by=OuterRef("pk")))
        ),
        *(~extension.in_use() for extension in extensions.registered),
        is_guest=True,
        is_active=True,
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
