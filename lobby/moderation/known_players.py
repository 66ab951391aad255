"""A player as one viewer knows them: by their real name, or only by an alias from a room.

Blocks, reports and their buttons take a `KnownPlayer`, so they never tie the two names together.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from games.models import Series
from games.models.series import NAMED_PEOPLE, SeriesQuerySet
from lobby.models import Block, User
from lobby.names.pictures import Picture

RECENT_TABLES = 30


class KnownPlayer(NamedTuple):
    player: User
    name: str
    """As it was shown."""
    is_alias: bool = False
    """If so, the viewer must learn nothing else about the player."""

    @classmethod
    def by_name(cls, player: User) -> "KnownPlayer":
        return cls(player, str(player))

    def __str__(self) -> str:
        return self.name

    @property
    def alias(self) -> str:
        return self.name if self.is_alias else ""

    @property
    def picture(self) -> Picture:
        return self.player.picture_as(self.name)

    @property
    def can_be_a_friend(self) -> bool:
        return not self.is_alias and self.player.is_active and not self.player.is_guest


def opponent_at(series: Series, viewer: User) -> KnownPlayer | None:
    """None for a bot or a former player, and for a viewer with no seat."""
    seat = series.seat_of(viewer.pk)
    if seat is None or (player := (series.player_1, series.player_0)[seat]) is None:
        return None
    if series.is_named:
        return KnownPlayer.by_name(player)
    return KnownPlayer(player, series.english_names[1 - seat], is_alias=True)


def recent_opponents(user: User) -> list[KnownPlayer]:
    """Without those whom the user has blocked under that same name."""
    named = _recent(user, Series.objects.filter(NAMED_PEOPLE)).values_list("player_0", "player_1")
    users = User.objects.filter(pk__in={pk for pair in named for pk in pair} - {user.pk, None})
    in_rooms = _recent(user, Series.objects.aliased()).select_related("player_0", "player_1")
    aliases = dict.fromkeys(opponent_at(series, user) for series in in_rooms)
    blocked = blocked_by(user)
    return [each for each in _listed(users, filter(None, aliases)) if each not in blocked]


def blocked_by(user: User) -> list[KnownPlayer]:
    blocks = Block.objects.filter(blocker=user)
    users = User.objects.filter(pk__in=blocks.by_name().values("blocked"))
    by_alias = blocks.exclude(alias="").select_related("blocked").order_by("pk")
    return _listed(users, (KnownPlayer(each.blocked, each.alias, True) for each in by_alias))


def _recent(user: User, tables: SeriesQuerySet) -> SeriesQuerySet:
    newest = tables.newest_ids(RECENT_TABLES, user.pk)
    return Series.objects.filter(pk__in=newest).order_by("-created_at")


def _listed(users: QuerySet[User], aliases: Iterable[KnownPlayer]) -> list[KnownPlayer]:
    """Aliases come last and are sorted apart: the real names' order would be a clue to them."""
    named = map(KnownPlayer.by_name, users.order_by("username"))
    in_order = [*named, *sorted(aliases, key=lambda each: each.name.casefold())]
    return [each for each in in_order if each.player.is_active]
