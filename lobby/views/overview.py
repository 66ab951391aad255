"""What the lobby's pages show a player.

Django takes far longer to build a query than the database to run it, and most of these lists are
usually empty. So a plain query comes first, and the exact one only if that finds something.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet, prefetch_related_objects
from django.utils import timezone

from games.history import opponents
from games.history.opponents import NO_RECORD, HeadToHead
from games.models import Series
from lobby.friends import friends, presence
from lobby.friends.presence import Status
from lobby.invites import notes, tables, waiting_room
from lobby.invites.waiting_room import JoinedInvite
from lobby.models import FriendRequest, Invite, User

MAX_GAMES = 3


class Friend(NamedTuple):
    user: User
    status: Status
    record: HeadToHead


class Game(NamedTuple):
    series: Series
    opponent: str


def friends_of(user: User) -> list[Friend]:
    """Those who could play now come first."""
    users = {friend.pk: friend for friend in friends.friends_of(user.pk)}
    statuses, records = presence.statuses(users), opponents.records(user.pk, only=users)
    listed = [
        Friend(friend, statuses[pk], records.get(pk, NO_RECORD)) for pk, friend in users.items()
    ]
    return sorted(listed, key=lambda friend: (friend.status, friend.user.username.casefold()))


class Waiting:
    """The games and invites that wait for one player, for one page."""

    def __init__(self, user: User) -> None:
        self._user = user

    def games(self) -> list[Game]:
        """Those with people, who may be waiting, and then the newest with a bot."""
        with_bots = [table for table in self._tables if table.bot_level]
        return self.games_with_people() + self._games(with_bots[:1])

    def games_with_people(self, besides: UUID | None = None, most: int = MAX_GAMES) -> list[Game]:
        others = [table for table in self._tables if not table.bot_level and table.pk != besides]
        return self._games(others[:most])

    def expected(self) -> list[JoinedInvite]:
        is_possible = any(table.pk in self._joined_tables for table in self._tables)
        return waiting_room.expected(self._user) if is_possible else []

    def missed(self) -> list[JoinedInvite]:
        is_possible = self._joined_tables and waiting_room.any_unused(self._joined_tables)
        return waiting_room.missed(self._user) if is_possible else []

    @cached_property
    def invites(self) -> list[Invite]:
        if not any(host == self._user.pk and not table for host, table in self._invites):
            return []
        invites = self._user.invites.open().exclude(invitee__is_active=False)
        if not settings.SPEED_OPEN_TABLES:
            invites = invites.exclude(kind=Invite.Kind.OPEN)
        return list(invites.select_related("invitee").order_by("-created_at"))

    def notes(self) -> list[Invite]:
        pk = self._user.pk
        is_possible = any(each.invitee == pk and not each.accepted_by for each in self._recent)
        return notes.of(self._user) if is_possible else []

    def challenges(self) -> list[Invite]:
        if not any(host != self._user.pk and not table for host, table in self._invites):
            return []
        challenges = self._user.challenges.open().filter(host__is_active=True)
        return list(challenges.select_related("host").order_by("created_at"))

    @cached_property
    def _tables(self) -> list[Series]:
        return list(tables.in_progress(self._user.pk))

    @cached_property
    def _recent(self) -> list[Any]:
        """The player's invites that are still good, or may have left a note."""
        pk, since = self._user.pk, timezone.now() - notes.LIFE
        own = Q(host=pk) | Q(invitee=pk) | Q(accepted_by=pk)
        invites = Invite.objects.filter(own, cancelled_at=None, expires_at__gt=since)
        fields = "host", "invitee", "accepted_by", "series_id", "expires_at"
        return list(invites.values_list(*fields, named=True))

    @cached_property
    def _invites(self) -> list[tuple[int, UUID | None]]:
        """The host and table of each that is still good."""
        now = timezone.now()
        return [(each.host, each.series_id) for each in self._recent if each.expires_at > now]

    @property
    def _joined_tables(self) -> set[UUID]:
        return {table for _, table in self._invites if table}

    def _games(self, shown: list[Series]) -> list[Game]:
        for table in shown:  # So that only opponents are fetched.
            setattr(table, f"player_{table.seat_of(self._user.pk)}", self._user)
        prefetch_related_objects(
            [each for each in shown if each.player_1_id], "player_0", "player_1"
        )
        return [Game(table, table.names[table.player_0_id == self._user.pk]) for table in shown]


def asking(user: User) -> QuerySet[User]:
    """Who has asked to be this user's friend."""
    if not FriendRequest.objects.filter(recipient=user, pending=True).exists():
        return User.objects.none()
    return _accounts(friends.requests_to(user).values("sender"))


def asked_by(user: User) -> QuerySet[User]:
    return _accounts(FriendRequest.objects.filter(sender=user, pending=True).values("recipient"))


def _accounts(ids: Iterable[Any]) -> QuerySet[User]:
    return User.objects.filter(pk__in=ids, is_active=True, is_guest=False).order_by("username")
