"""A player's figures. Only matches that were won or drawn count, and bots count apart."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median

from django.db.models import Q, Sum

from games.charts import Chart
from games.history import HeadToHead
from games.models import Match, MatchQuerySet, Rating, Round, Series
from games.rules.pairs import BOTH
from games.table.results import WonBy
from games.table.state import Level

TREND_MATCHES = 30
RATINGS_CHARTED = 100
SMALLEST_CHANGE_MS = 10


@dataclass
class Figures:
    results: list[bool | None] = field(default_factory=list)
    """Won, lost or drawn (None), oldest first."""
    by_level: dict[str, HeadToHead] = field(default_factory=dict)
    fastest: Round | None = None
    races_won: int = 0
    races: int = 0
    reactions: list[float] = field(default_factory=list)
    """The median reaction time in each of the latest matches, oldest first."""

    @property
    def record(self) -> HeadToHead:
        return _record(self.results)

    @property
    def streak(self) -> int:
        """Matches won in a row, up to now."""
        return next(
            (n for n, won in enumerate(reversed(self.results)) if not won), len(self.results)
        )

    @property
    def best_streak(self) -> int:
        return max((len(list(run)) for won, run in groupby(self.results) if won), default=0)

    @property
    def reaction(self) -> float | None:
        return median(self.reactions) if self.reactions else None

    @property
    def reaction_change(self) -> float | None:
        """The later half of the latest matches, less the earlier half, if that would show."""
        half = len(self.reactions) // 2
        change = median(self.reactions[-half:]) - median(self.reactions[:half]) if half else 0
        return change if abs(change) >= SMALLEST_CHANGE_MS else None

    @property
    def reaction_chart(self) -> Chart:
        points = [(n, round(ms / 1000, 2)) for n, ms in enumerate(self.reactions, 1)]
        return Chart(
            "Reaction time",
            "line",
            {"Seconds": points},
            x_title="Latest matches",
            y_title="Seconds",
        )


def figures(user_id: int, *, bots: bool) -> Figures:
    kind = ~Q(bot_level="") if bots else Q(bot_level="")
    tables = Series.objects.filter(kind)
    matches = Match.objects.counted().filter(series__in=tables.played_by(user_id))
    rows = matches.order_by("ended_at", "pk").values_list(
        "pk", "series__player_0", "winner", "series__bot_level"
    )
    found, seats, by_level = Figures(), {}, defaultdict(list)
    for pk, host, winner, level in rows:
        seats[pk] = int(host != user_id)
        found.results.append(None if winner is None else winner == seats[pk])
        by_level[level].append(found.results[-1])
    found.by_level = {level: _record(by_level[level]) for level in Level if level in by_level}
    found.reactions = _reactions(dict(list(seats.items())[-TREND_MATCHES:]))
    for seat in BOTH:
        own = tables.filter(**{f"player_{seat}": user_id})
        _add_rounds(found, Match.objects.counted().filter(series__in=own), seat)
    return found


def rating_chart(user_id: int) -> Chart:
    latest = Rating.objects.filter(player=user_id).order_by("-pk")[:RATINGS_CHARTED]
    points = [(rating.matches, rating.points) for rating in reversed(latest)]
    return Chart("Rating", "line", {"Rating": points}, x_title="Rated matches", from_zero=False)


def _record(results: list[bool | None]) -> HeadToHead:
    counts = Counter(results)
    return HeadToHead(counts[True], counts[False], counts[None])


def _reactions(seat_by_match: dict[int, int]) -> list[float]:
    rounds = Round.objects.filter(match__in=seat_by_match)
    times = defaultdict(list)
    for match_id, *reactions in rounds.values_list("match", "reaction_0", "reaction_1"):
        if (ms := reactions[seat_by_match[match_id]]) is not None:
            times[match_id].append(ms)
    return [median(times[match_id]) for match_id in seat_by_match if match_id in times]


def _add_rounds(found: Figures, matches: MatchQuerySet, seat: int) -> None:
    """Reads only the columns in the index `round_figures`, but for the one fastest round."""
    totals = Round.objects.filter(match__in=matches).aggregate(
        all=Sum("races", default=0), first=Sum("races_won_0", default=0)
    )
    found.races += totals["all"]
    found.races_won += totals["all"] - totals["first"] if seat else totals["first"]
    # With a handicap or by a claim, a round can be short without being fast.
    won = Round.objects.filter(winner=seat, won_by=WonBy.CARDS).order_by("duration_ms")
    even = won.filter(match__in=matches.filter(series__handicap=0))
    candidates = (
        found.fastest,
        won.filter(match__in=even.values("match")[:1]).defer("log").first(),
    )
    found.fastest = min(
        filter(None, candidates), key=lambda round_: round_.duration_ms, default=None
    )
