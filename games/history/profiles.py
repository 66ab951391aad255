"""A player's figures. Only matches that were won or drawn count, and each ruleset counts apart."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median
from typing import NamedTuple

from django.utils.translation import gettext as _

from games import wording
from games.history import stored_totals
from games.history.charts import Chart
from games.history.opponents import HeadToHead
from games.history.totals import Kind, Outcome, Results, Totals, Who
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


@dataclass
class Figures:
    results: list[bool | None] = field(default_factory=list)
    """Won, lost or drawn (None), oldest first."""
    by_opponent: dict[Who | None, HeadToHead] = field(default_factory=dict)
    """None stands for all aliases."""
    fastest: Round | None = None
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
    standard = _profile(totals, STANDARD, by_rules.pop(STANDARD, Counter()))
    in_order = sorted(by_rules.items(), key=lambda item: -item[1].total())
    return standard, [Variant(rules, *_profile(totals, rules, kinds)) for rules, kinds in in_order]


def _profile(totals: Totals, rules: Ruleset, kinds: Counter[Kind]) -> Profile:
    people, bots = (
        _figures(
            totals.results.get((rules, with_bots), Results()),
            {kind: matches for kind, matches in kinds.items() if bool(kind.bot_level) == with_bots},
            with_trend=rules == STANDARD,
        )
        for with_bots in (False, True)
    )
    return Profile(people, bots)


def _figures(results: Results, kinds: dict[Kind, int], with_trend: bool) -> Figures:
    outcomes: dict[Who | None, Counter[Outcome]] = defaultdict(Counter)
    for kind, matches in kinds.items():
        outcomes[kind.opponent][kind.outcome] += matches
    found = Figures(
        results=list(map(_RESULTS.__getitem__, results.letters)),
        by_opponent={who: HeadToHead.of(counts) for who, counts in outcomes.items()},
        races_won=results.races_won,
        races=results.races,
        hinted_rounds=results.hinted_rounds,
    )
    if with_trend and results.latest:
        latest = results.latest[-TREND_MATCHES:]
        found.reactions = _reactions({played.match_id: played.seat for played in latest})
    if results.fastest:
        ms, pk, seat = results.fastest
        won = {"winner": seat, "won_by": WonBy.CARDS, f"hinted_{seat}": False}
        rounds = Round.objects.filter(match=pk, duration_ms=ms, **won)
        found.fastest = rounds.defer("log").first()
    return found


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


def _reactions(seat_by_match: dict[int, int]) -> list[float]:
    rounds = Round.objects.filter(match__in=seat_by_match).order_by()
    times = defaultdict(list)
    columns = ("match", "reaction_0", "reaction_1", "hinted_0", "hinted_1")
    for match_id, *by_seat in rounds.values_list(*columns):
        ms, hinted = by_seat[seat_by_match[match_id] :: 2]
        if ms is not None and not hinted:
            times[match_id].append(ms)
    return [median(times[match_id]) for match_id in seat_by_match if match_id in times]
