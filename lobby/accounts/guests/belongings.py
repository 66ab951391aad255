"""What a guest has, and would lose with the last device that remembers them."""

from typing import NamedTuple

from games.models import Match, Series
from lobby.accounts import extensions
from lobby.models import User

MATCHES_WORTH_KEEPING = 10
STREAK_WORTH_KEEPING = 2


class Belongings(NamedTuple):
    matches: int
    streak: int


def of(guest: User) -> Belongings:
    matches = Match.objects.played_by(guest.pk).counted().count()
    return Belongings(matches, max(extension.streak(guest) for extension in extensions.registered))


def has_any(guest: User) -> bool:
    if Series.objects.played_by(guest.pk).exists() or guest.invites.open().exists():
        return True
    uses = filter(None, (extension.in_use() for extension in extensions.registered))
    return any(User.objects.filter(use, pk=guest.pk).exists() for use in uses)


def to_ask_about(user: User) -> Belongings | None:
    """Given once, when a guest first has enough to be worth an account."""
    if not user.may_sign_up or user.was_asked_to_sign_up:
        return None
    found = of(user)
    if found.matches < MATCHES_WORTH_KEEPING and found.streak < STREAK_WORTH_KEEPING:
        return None
    user.change(was_asked_to_sign_up=True)
    return found
