"""A player's figures. Only matches that were won or drawn count, and each ruleset counts apart."""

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
from games.history.totals import Kind, Outcome, Played, Results, Totals, Who
from games.models import Rating, Round
from games.models.ratings import START_POINTS, points_for
from games.rules.ruleset import STANDARD, Ruleset
from games.table.results import WonBy
from games.table.terms import Level

TREND_MATCHES = 30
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
    fastest: FastestRound | None = None
    races_won: int = 0
    races: int = 0
    reactions: list[float] = field(default_factory=list)
    """The median reaction time in each of the latest matches, oldest first."""
    hinted_rounds: int = 0
    """Played with hints on, and so left out of `fastest` and `reactions`."""

    @property
    def record(self) -> HeadToHead:
        return _record(self.results)

    @property
    def by_level(self) -> dict[str, HeadToHead]:
        return {level: self.by_opponent[level] for level in Level if level in self.by_opponent}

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


class Profile(NamedTuple):
    people: Figures
    bots: Figures


class Variant(NamedTuple):
    rules: Ruleset
    people: Figures
    bots: Figures

    @property
    def name(self) -> str:
        return " · ".join(wording.house_rules(self.rules))


def with_variants(user_id: int) -> tuple[Profile, list[Variant]]:
    """Under the standard rules, and under each set of house rules, the most played first."""
    totals = stored_totals.totals_of(user_id)
    # In the order first played, which settles ties.
    by_rules: dict[Ruleset, Counter[Kind]] = defaultdict(Counter)
    for kind, matches in totals.counted():
        if not kind.is_walkover:
            by_rules[kind.rules][kind] = matches
    rounds = _rounds_shown(totals)
    standard = _profile(totals, rounds, STANDARD, by_rules.pop(STANDARD, Counter()))
    in_order = sorted(by_rules.items(), key=lambda item: -item[1].total())
    return standard, [
        Variant(rules, *_profile(totals, rounds, rules, kinds)) for rules, kinds in in_order
    ]


def _rounds_shown(totals: Totals) -> RoundsByMatch:
    """Of each match that is in a trend, or has a fastest round."""
    match_ids = set()
    for (rules, _with_bots), results in totals.results.items():
        match_ids |= {played.match_id for played in _trend(rules, results)}
        if results.fastest:
            match_ids.add(results.fastest[1])
    rows = _ROUNDS.filter(match__in=match_ids) if match_ids else []
    return {pk: list(rounds) for pk, rounds in groupby(rows, key=lambda row: row.match_id)}


def _trend(rules: Ruleset, results: Results) -> list[Played]:
    return results.latest[-TREND_MATCHES:] if rules == STANDARD else []


def _profile(
    totals: Totals, rounds: RoundsByMatch, rules: Ruleset, kinds: Counter[Kind]
) -> Profile:
    people, bots = (
        _figures(
            totals.results.get((rules, with_bots), Results()),
            {kind: matches for kind, matches in kinds.items() if bool(kind.bot_level) == with_bots},
            rules,
            rounds,
        )
        for with_bots in (False, True)
    )
    return Profile(people, bots)


def _figures(
    results: Results, kinds: dict[Kind, int], rules: Ruleset, rounds: RoundsByMatch
) -> Figures:
    outcomes: dict[Who | None, Counter[Outcome]] = defaultdict(Counter)
    for kind, matches in kinds.items():
        outcomes[kind.opponent][kind.outcome] += matches
    return Figures(
        results=list(map(_RESULTS.__getitem__, results.letters)),
        by_opponent={who: HeadToHead.of(counts) for who, counts in outcomes.items()},
        fastest=_fastest(rounds, *results.fastest) if results.fastest else None,
        races_won=results.races_won,
        races=results.races,
        reactions=_reactions(rounds, _trend(rules, results)),
        hinted_rounds=results.hinted_rounds,
    )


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


def _fastest(rounds: RoundsByMatch, ms: int, match_id: int, seat: int) -> FastestRound | None:
    for row in rounds.get(match_id, ()):
        is_hinted = (row.hinted_0, row.hinted_1)[seat]
        if (row.duration_ms, row.winner, row.won_by) == (ms, seat, WonBy.CARDS) and not is_hinted:
            return FastestRound(ms, match_id, row.number)
    return None


def _reactions(rounds: RoundsByMatch, matches: list[Played]) -> list[float]:
    times = defaultdict(list)
    for _ended_at, match_id, seat, _letter in matches:
        for row in rounds.get(match_id, ()):
            ms, is_hinted = (
                (row.reaction_1, row.hinted_1) if seat else (row.reaction_0, row.hinted_0)
            )
            if ms is not None and not is_hinted:
                times[match_id].append(ms)
    return [median(each) for each in times.values()]
