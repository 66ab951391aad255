"""Opening a table. Its live state is built from this row when the first player sits down."""

from collections.abc import Iterable

import msgspec
from django.conf import settings
from django.utils import timezone

from games import events
from games.models import Match, Series
from games.models.options import as_fields
from games.names import TWIN
from games.rules.pairs import Pair
from games.rules.score import Options
from games.table.reflexes import Reflexes
from games.table.results import Ending
from games.table.terms import Level

NO_OPTIONS = Options()
MAX_TABLES = 10


def has_too_many_tables(user_id: int) -> bool:
    in_play = Series.objects.open_for(user_id).in_play()
    return settings.SPEED_RATE_LIMITS and in_play.count() >= MAX_TABLES


def open_table(host_id: int, opponent: int | Level, options: Options = NO_OPTIONS) -> Series:
    """Seat the host in seat 0, against a user's id or a bot."""
    return Series.objects.create(
        player_0_id=host_id,
        player_1_id=None if isinstance(opponent, Level) else opponent,
        bot_level=opponent if isinstance(opponent, Level) else "",
        **as_fields(options),
    )


def open_twin_table(host_id: int, reflexes: Reflexes, options: Options) -> Series:
    """Against a bot with these reaction times, which it keeps for the whole series."""
    return Series.objects.create(
        player_0_id=host_id,
        bot_level=TWIN,
        reflexes=msgspec.to_builtins(reflexes),
        **as_fields(options),
    )


def arrange_tables(
    sides: Iterable[tuple[Pair[int], Pair[str], Options]], back_to: str
) -> list[Series]:
    """A tournament's tables. Each is for one match, and its players know only their aliases."""
    return Series.objects.bulk_create(_arranged(*each, back_to) for each in sides)


def record_walkovers(
    sides: Iterable[tuple[Pair[int | None], Pair[str]]], options: Options, back_to: str
) -> list[Match]:
    """For arranged tables that will never open. Each has its players and aliases, winner first."""
    tables, now = [_arranged(*each, options, back_to) for each in sides], timezone.now()
    for table in tables:
        table.closed_at = now
    matches = Match.objects.bulk_create(
        Match(
            series=each, number=1, started_at=now, ended_at=now, ending=Ending.FORFEITED, winner=0
        )
        for each in Series.objects.bulk_create(tables)
    )
    events.match_ended(*matches)
    return matches


def _arranged(
    players: Pair[int | None], aliases: Pair[str], options: Options, back_to: str
) -> Series:
    return Series(
        player_0_id=players[0],
        player_1_id=players[1],
        one_match=True,
        absence_forfeits=True,
        back_to=back_to,
        uses_aliases=True,
        alias_0=aliases[0],
        alias_1=aliases[1],
        **as_fields(options),
    )
