"""A player's figures. Every match that was won or drawn counts, and times are kept by ruleset."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median
from typing import Any, NamedTuple, TypeAlias

from django.urls import reverse
from django.utils.translation import gettext as _

from games import wording
from games.history import stored_totals
from games.history.charts import Chart
from games.history.opponents import HeadToHead
from games.history.streaks import best_streak, latest_streak
from games.history.totals import Kind, Outcome, Results, Times, Totals, Who
from games.models import Rating, Round
from games.models.ratings import START_POINTS, points_for
from games.names import TWIN
from games.rules.ruleset import STANDARD, Ruleset
from games.table.results import WonBy
from games.table.terms import Level

RATINGS_CHARTED = 100
MIN_CHANGE_MS = 10
MIN_TREND_MATCHES = 4

_RESULTS = {"w": True, "l": False, "d": None}
_ROUNDS = Round.objects.order_by("match_id", "number").values_list(
    *("match_id", "number", "winner", "won_by", "duration_ms"),
    *("reaction_0", "reaction_1", "hinted_0", "hinted_1"),
    named=True,
)

RoundsByMatch: TypeAlias = Mapping[int, Sequence[Any]]


class FastestRound(NamedTuple):
    duration_ms: int
    match_id: int
    number: int

    @property
    def url(self) -> str:
        return reverse("replay", args=[self.match_id, self.number])


@dataclass
class Figures:
    results: list[bool | None] = field(default_factory=list)
    """Won, lost or drawn (None), oldest first."""
    by_opponent: dict[Who | None, HeadToHead] = field(default_factory=dict)
    """None stands for all aliases."""
    races_won: int = 0
    races: int = 0
    fastest: FastestRound | None = None
    """Under the standard rules, as are the `reactions`."""
    reactions: list[float] = field(default_factory=list)
    """The median reaction time in each of the latest matches, oldest first."""
    hinted_rounds: int = 0
    """Played with hints on, and so left out of `fastest` and `reactions`."""

    @property
    def record(self) -> HeadToHead:
        return _record(self.results)

    @property
    def in_rooms(self) -> HeadToHead | None:
        return self.by_opponent.get(None)

    @property
    def by_level(self) -> dict[str, HeadToHead]:
        levels = [level for level in (*Level, TWIN) if level in self.by_opponent]
        return {level: self.by_opponent[level] for level in levels}

    @property
    def streak(self) -> int:
        """Matches won in a row, up to now."""
        won, matches = latest_streak(self.results)
        return matches if won else 0

    @property
    def best_streak(self) -> int:
        return best_streak(self.results, won=True)

    @property
    def reaction(self) -> float | None:
        return median(self.reactions) if self.reactions else None

    @property
    def reaction_change(self) -> float | None:
        """The later half's median minus the earlier half's. None if it is too small to show."""
        if len(self.reactions) < MIN_TREND_MATCHES:
            return None
        half = len(self.reactions) // 2
        change = median(self.reactions[-half:]) - median(self.reactions[:half])
        return change if abs(change) >= MIN_CHANGE_MS else None

    @property
    def reaction_chart(self) -> Chart:
        points = [(n, round(ms / 1000, 2)) for n, ms in enumerate(self.reactions, 1)]
        return Chart(
            _("Reaction time"),
            "line",
            {_("Seconds"): points},
            x_title=_("Latest matches"),
            y_title=_("Seconds"),
        )


class Variant(NamedTuple):
    """Those of a player's matches that had one set of house rules, against people or bots."""

    rules: Ruleset
    with_bots: bool
    record: HeadToHead
    fastest: FastestRound | None

    @property
    def name(self) -> str:
        return " · ".join(wording.house_rules(self.rules))


class Profile(NamedTuple):
    people: Figures
    bots: Figures
    variants: list[Variant]
    """The most played first."""


def of(user_id: int) -> Profile:
    totals = stored_totals.totals_of(user_id)
    kinds = {kind: matches for kind, matches in totals.counted() if not kind.is_walkover}
    rounds = _rounds_shown(totals)
    people, bots = (_figures(totals, kinds, rounds, with_bots=each) for each in (False, True))
    return Profile(people, bots, _variants(totals, kinds, rounds))


def _rounds_shown(totals: Totals) -> RoundsByMatch:
    """Of each match that is in a trend, or has a fastest round."""
    match_ids = set()
    for (rules, _with_bots), times in totals.times.items():
        if rules == STANDARD:
            match_ids |= {played.match_id for played in times.latest}
        if times.fastest:
            match_ids.add(times.fastest[1])
    rows = _ROUNDS.filter(match__in=match_ids) if match_ids else []
    return {pk: list(rounds) for pk, rounds in groupby(rows, key=lambda row: row.match_id)}


def _figures(
    totals: Totals, kinds: dict[Kind, int], rounds: RoundsByMatch, *, with_bots: bool
) -> Figures:
    results = totals.results.get(with_bots, Results())
    times = totals.times.get((STANDARD, with_bots), Times())
    outcomes: dict[Who | None, Counter[Outcome]] = defaultdict(Counter)
    for kind, matches in kinds.items():
        if bool(kind.bot_level) == with_bots:
            outcomes[kind.opponent][kind.outcome] += matches
    return Figures(
        results=list(map(_RESULTS.__getitem__, results.letters)),
        by_opponent={who: HeadToHead.of(counts) for who, counts in outcomes.items()},
        races_won=results.races_won,
        races=results.races,
        fastest=_fastest(rounds, times),
        reactions=_reactions(rounds, times),
        hinted_rounds=results.hinted_rounds,
    )


def _variants(totals: Totals, kinds: dict[Kind, int], rounds: RoundsByMatch) -> list[Variant]:
    outcomes: dict[tuple[Ruleset, bool], Counter[Outcome]] = defaultdict(Counter)
    for kind, matches in kinds.items():
        if kind.rules != STANDARD:
            outcomes[kind.rules, bool(kind.bot_level)][kind.outcome] += matches
    variants = [
        Variant(*key, HeadToHead.of(counts), _fastest(rounds, totals.times[key]))
        for key, counts in outcomes.items()
    ]
    return sorted(variants, key=lambda variant: -variant.record.matches)


def rating_chart(user_id: int) -> Chart:
    latest = Rating.objects.filter(player=user_id).order_by("-pk").values_list("matches", "mu")
    points = [(matches, points_for(mu)) for matches, mu in reversed(latest[:RATINGS_CHARTED])]
    if points and points[0][0] == 1:
        points.insert(0, (0, START_POINTS))
    return Chart(
        _("Rating"), "line", {_("Rating"): points}, x_title=_("Rated matches"), from_zero=False
    )


def _record(results: list[bool | None]) -> HeadToHead:
    return HeadToHead(results.count(True), results.count(False), results.count(None))


def _fastest(rounds: RoundsByMatch, times: Times) -> FastestRound | None:
    if times.fastest is None:
        return None
    ms, match_id, seat = times.fastest
    for row in rounds.get(match_id, ()):
        is_hinted = (row.hinted_0, row.hinted_1)[seat]
        if (row.duration_ms, row.winner, row.won_by) == (ms, seat, WonBy.CARDS) and not is_hinted:
            return FastestRound(ms, match_id, row.number)
    return None


def _reactions(rounds: RoundsByMatch, times: Times) -> list[float]:
    by_match = defaultdict(list)
    for _ended_at, match_id, seat, _letter in times.latest:
        for row in rounds.get(match_id, ()):
            ms, is_hinted = (
                (row.reaction_1, row.hinted_1) if seat else (row.reaction_0, row.hinted_0)
            )
            if ms is not None and not is_hinted:
                by_match[match_id].append(ms)
    return [median(each) for each in by_match.values()]
