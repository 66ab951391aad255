"""A player's own matches."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Count, Prefetch, QuerySet

from games.models import Match, Round, Series
from games.rules.pairs import BOTH, other
from games.table.results import Ending


class HeadToHead(NamedTuple):
    won: int
    lost: int
    drawn: int


def matches_of(user_id: int) -> QuerySet[Match]:
    """Newest first, unfinished ones too."""
    return (
        Match.objects.filter(series__in=Series.objects.played_by(user_id))
        .select_related("series__player_0", "series__player_1")
        .prefetch_related(Prefetch("rounds", Round.objects.defer("log")))
        .order_by("-started_at", "-pk")
    )


def outcome(match: Match, seat: int | None) -> str:
    """How the match ended for `seat`, in a word or two."""
    if not match.ending:
        return "In play"
    if match.winner is None:
        return "Draw" if match.ending == "played" else "Abandoned"
    return "Won" if match.winner == seat else "Lost"


def as_data(match: Match, user_id: int) -> dict[str, Any]:
    """Every pair is by seat."""
    return {
        "series": match.series_id,
        "number": match.number,
        "players": match.series.names,
        "seat": match.series.seat_of(user_id),
        "bot": match.series.bot_level or None,
        "started_at": match.started_at,
        "ended_at": match.ended_at,
        "ending": match.ending or None,
        "winner": match.winner,
        "score": match.score,
        "rounds": [
            {
                "number": round_.number,
                "winner": round_.winner,
                "won_by": round_.won_by,
                "ms": round_.duration_ms,
                "left": (round_.left_0, round_.left_1),
                "flips": round_.flips,
                "races": round_.races,
                "closest_ms": round_.closest_ms,
            }
            for round_ in match.rounds.all()
        ],
    }


def head_to_head(user_id: int, opponent_ids: Collection[int]) -> dict[int, HeadToHead]:
    """Finished matches against each of these opponents."""
    counts: Counter[tuple[int, bool | None]] = Counter()
    for seat in BOTH:
        mine, theirs = f"series__player_{seat}", f"series__player_{other(seat)}"
        matches = Match.objects.filter(**{mine: user_id, f"{theirs}__in": opponent_ids})
        decided = matches.exclude(ending__in=["", Ending.ABANDONED])
        for opponent, winner, count in decided.values_list(theirs, "winner").annotate(Count("pk")):
            counts[opponent, None if winner is None else winner == seat] += count
    return {
        pk: HeadToHead(counts[pk, True], counts[pk, False], counts[pk, None]) for pk in opponent_ids
    }
