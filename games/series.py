"""Opening a table. Its live state is built from this row when the first player sits down."""

import msgspec
from django.conf import settings

from games.models import Series
from games.models.options import as_fields
from games.names import TWIN
from games.rules.pairs import Pair
from games.rules.score import Options
from games.table.reflexes import Reflexes
from games.table.state import Level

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


def open_twin_table(host_id: int, reflexes: Reflexes, options: Options = NO_OPTIONS) -> Series:
    """Against a bot with these reaction times, which it keeps for the whole series."""
    return Series.objects.create(
        player_0_id=host_id,
        bot_level=TWIN,
        reflexes=msgspec.to_builtins(reflexes),
        **as_fields(options),
    )


def arrange_table(players: Pair[int], aliases: Pair[str], options: Options, back_to: str) -> Series:
    """One match that others are waiting on, between two who know each other only by `aliases`."""
    return Series.objects.create(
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
