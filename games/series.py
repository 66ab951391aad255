"""Opening a table. Its live state is built from this row when the first player sits down."""

from django.conf import settings

from games.models import Series
from games.models.options import as_fields
from games.rules.score import Options
from games.table.state import Level

NO_OPTIONS = Options()
MAX_TABLES = 10


def has_too_many_tables(user_id: int) -> bool:
    in_play = Series.objects.played_by(user_id).in_play()
    return settings.SPEED_RATE_LIMITS and in_play.count() >= MAX_TABLES


def open_table(host_id: int, opponent: int | Level, options: Options = NO_OPTIONS) -> Series:
    """Seat the host in seat 0, against a user's id or a bot."""
    return Series.objects.create(
        player_0_id=host_id,
        player_1_id=None if isinstance(opponent, Level) else opponent,
        bot_level=opponent if isinstance(opponent, Level) else "",
        **as_fields(options),
    )
