"""Guests: players who have not signed up."""

import secrets
from datetime import timedelta

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest
from django.utils import timezone, translation

from games.history import stored_totals
from games.models import Series
from lobby.accounts import barriers, budgets, extensions, private_site, races, shared_phone
from lobby.accounts.deletion import delete_account, delete_users
from lobby.accounts.names import with_number
from lobby.friends import friends
from lobby.limits import address
from lobby.models import Invite, User
from lobby.moderation import reports

ADJECTIVES = "Bold Brave Happy Jolly Kind Lucky Merry Speedy Sunny Swift Wise Zippy"
ANIMALS = "Falcon Fox Gecko Hare Koala Lion Lynx Otter Owl Panda Puma Robin Tiger"
# The two words of a made-up name, short enough for a small phone. Each first word must agree with
# each second: Spanish adjectives here have no gender, and French and German animals are masculine.
# Leave out any animal that is also an insult, as zorro, blaireau and Esel are.
NAME_WORDS = {
    "en": (ADJECTIVES, ANIMALS),
    "es": (
        "Búho Castor Delfín Halcón Jaguar Koala León Lince Nutria Panda Puma Tigre",
        "Ágil Alegre Amable Audaz Feliz Fuerte Genial Hábil Leal Veloz",
    ),
    "fr": (
        "Aigle Castor Faucon Hibou Koala Lion Lynx Panda Puma Renard Tigre Zèbre",
        "Agile Futé Habile Hardi Joyeux Malin Rapide Rusé Sage Vif",
    ),
    "de": (
        "Cooler Flinker Froher Kluger Kühner Mutiger Netter Starker Toller Weiser",
        "Dachs Falke Fuchs Igel Koala Löwe Luchs Otter Panda Puma Tiger Uhu",
    ),
}
UNUSED_LIFE = timedelta(days=7)
CLEARED_AT_ONCE = 200


def player_for(request: HttpRequest) -> User:
    """The signed-in user. A visitor becomes a guest. Raises `BarredError` if they may not play."""
    barriers.check_may_play(request)
    if isinstance(request.user, User):
        return request.user
    budgets.GUESTS.spend(address(request))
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


def made_up_name() -> str:
    """Such as Swift Otter, in the reader's language. It may be taken."""
    words = NAME_WORDS.get(translation.get_language(), NAME_WORDS["en"])
    return " ".join(secrets.choice(choices.split()) for choices in words)


def create_guest(*, was_invited: bool = False) -> User:
    digits = 2
    while True:
        try:
            with transaction.atomic():
                return User.objects.create_user(
                    with_number(made_up_name(), digits), is_guest=True, was_invited=was_invited
                )
        except IntegrityError:
            digits += 1


@transaction.atomic
def bring_along(request: HttpRequest, account: User) -> None:
    """Give `account` the tables and invites of the guest who is signing in to it."""
    guest = own_guest(request)
    locked = races.lock(account, guest or account)
    if account not in locked:
        raise User.DoesNotExist
    # Another tab may have signed the guest in or up since this request began.
    if guest is None or guest == account or not any(user.is_guest for user in locked):
        return
    Invite.objects.filter(host=guest).exclude(accepted_by=account).update(host=account)
    Invite.objects.filter(accepted_by=guest).exclude(host=account).update(accepted_by=account)
    Series.objects.filter(player_0=guest).exclude(player_1=account).update(player_0=account)
    Series.objects.filter(player_1=guest).exclude(player_0=account).update(player_1=account)
    stored_totals.forget(guest.pk)
    friends.move_blocks(guest, account)
    reports.move_reports(guest, account)
    for extension in extensions.registered:
        extension.move(guest, account)
    # A guest who played against the account stays, as that opponent.
    if not Series.objects.played_by(guest.pk).exists():
        delete_account(guest)


def clear_unused() -> int:
    """Delete expired sessions, and old guests who never played. Gives how many guests."""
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
            # Asked again, for one who began a game while this waited for the lock.
            batch = list(unused.filter(pk__in=locked))
            delete_users(batch)
        cleared += len(batch)
        if len(locked) < CLEARED_AT_ONCE:
            return cleared
