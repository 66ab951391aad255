"""What the lobby's pages show a player."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from games.history import opponents
from games.history.opponents import NO_RECORDS, Records
from games.models import Series
from lobby.friends import friends, presence
from lobby.friends.presence import Status
from lobby.invites import tables, waiting_room
from lobby.models import FriendRequest, Invite, User
from lobby.moderation import blocks

MAX_LISTED = 20
MAX_GAMES = 3


class Friend(NamedTuple):
    user: User
    status: Status
    records: Records


class Game(NamedTuple):
    series: Series
    opponent: str


def friends_of(user: User) -> list[Friend]:
    """Those who could play now come first."""
    users = User.objects.filter(pk__in=friends.friend_ids(user.pk), is_active=True).in_bulk()
    statuses, records = presence.statuses(users), opponents.records(user.pk, only=users)
    listed = [
        Friend(friend, statuses[pk], records.get(pk, NO_RECORDS)) for pk, friend in users.items()
    ]
    return sorted(listed, key=lambda friend: (friend.status, friend.user.username.casefold()))


def games_of(user: User) -> list[Game]:
    """Those with people, who may be waiting, and then the newest with a bot."""
    with_bots = tables.in_progress(user.pk).exclude(bot_level="")
    return games_with_people(user) + _games(user, with_bots, limit=1)


def games_with_people(user: User, besides: UUID | None = None) -> list[Game]:
    others = tables.in_progress(user.pk).filter(bot_level="")
    return _games(user, others.exclude(pk=besides) if besides else others, limit=MAX_GAMES)


def alerts_for(user: User, besides: str, *, with_games: bool) -> dict[str, Any]:
    """Games and challenges that wait for `user`, except the invite whose code is `besides`."""
    games = games_with_people(user)[:1] if with_games else []
    missed = waiting_room.missed(user) if with_games and not games else []
    return {
        "challenges": [] if user.is_guest else challenges_to(user).exclude(code=besides),
        "games": games,
        "missed": [each for each in missed if each.invite.code != besides][:1],
        "besides": besides,
    }


def invites_from(user: User) -> QuerySet[Invite]:
    invites = user.invites.open().exclude(invitee__is_active=False)
    invites = invites.select_related("invitee").order_by("-created_at")
    return invites if settings.SPEED_OPEN_TABLES else invites.exclude(kind=Invite.Kind.OPEN)


def challenges_to(user: User) -> QuerySet[Invite]:
    challenges = user.challenges.open().filter(host__is_active=True)
    return challenges.select_related("host").order_by("created_at")


def open_tables_for(user: User) -> QuerySet[Invite]:
    """Only those whose host is there to play."""
    waiting = presence.current().filter(playing=False).values("user")
    return (
        Invite.objects.open()
        .filter(kind=Invite.Kind.OPEN, host__in=waiting, host__is_active=True)
        .exclude(host__in=[user.pk, *blocks.blocked_ids(user.pk)])
        .select_related("host")
        .order_by("created_at")[:MAX_LISTED]
    )


def asking(user: User) -> QuerySet[User]:
    """Who has asked to be this user's friend."""
    return _accounts(friends.requests_to(user).values("sender"))


def asked_by(user: User) -> QuerySet[User]:
    return _accounts(FriendRequest.objects.filter(sender=user, pending=True).values("recipient"))


def _games(user: User, rows: QuerySet[Series], limit: int) -> list[Game]:
    newest = rows.select_related("player_0", "player_1")[:limit]
    return [Game(series, series.names[series.player_0_id == user.pk]) for series in newest]


def _accounts(ids: Iterable[Any]) -> QuerySet[User]:
    return User.objects.filter(pk__in=ids, is_active=True, is_guest=False).order_by("username")
