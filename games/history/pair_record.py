"""What SQL holds of the record between the two at a table, over all their tables."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, Max, Q

from games.models import Match, Series
from games.models.matches import COUNTED, term
from games.rules.pairs import other
from realtime.bus import tell_users

CHECK_RECORDS = "records.check"


class SavedRecord(NamedTuple):
    matches: Counter[tuple[str, int | None]]
    """By the bot's level, if any, and the winner's seat at this table."""
    last_match: int
    """The number of this table's last match that SQL has an ending for."""


def read(series: Series) -> SavedRecord | None:
    """None where a record would unmask an alias, or there is no opponent."""
    first, second = series.player_0_id, series.player_1_id
    if series.solo or not series.is_named or not first or not (second or series.bot_level):
        return None
    tables = Series.objects.between(first, second) if second else Series.objects.with_bots(first)
    rows = (
        Match.objects.filter(series__in=tables, ended_at__isnull=False)
        .values_list("series__player_0", "winner", term("bot_level"))
        .annotate(
            count=Count("pk", filter=COUNTED),
            last=Max("number", filter=Q(series=series), default=0),
        )
    )
    matches: Counter[tuple[str, int | None]] = Counter()
    for host, winner, level, count, _last in rows:
        matches[level, winner if winner is None or host == first else other(winner)] += count
    return SavedRecord(matches, max((row[-1] for row in rows), default=0))


def changed(*user_ids: int | None) -> None:
    """Has these players' tables read theirs again, as after a void or a merge."""
    tell_users(filter(None, user_ids), CHECK_RECORDS)
