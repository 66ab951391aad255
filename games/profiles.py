"""A player's figures. Only matches that were won or drawn count, and each ruleset counts apart."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Min, Q, Sum
from django.utils.translation import gettext as _

from games import wording
from games.charts import Chart
from games.models import Match, Rating, Round
from games.models.matches import term
from games.models.ratings import START_POINTS
from games.opponents import HeadToHead
from games.rules.pairs import BOTH
from games.rules.ruleset import STANDARD, Ruleset
from games.table.results import WonBy
from games.table.state import Level

TREND_MATCHES = 30
RATINGS_CHARTED = 100
MIN_CHANGE_MS = 10
MIN_TREND_MATCHES = 4


@dataclass
class Figures:
    results: list[bool | None] = field(default_factory=list)
    """Won, lost or drawn (None), oldest first."""
    by_opponent: dict[int | str | None, HeadToHead] = field(default_factory=dict)
    """By a user's id, or a bot's level. None stands for former players and aliases."""
    fastest: Round | None = None
    races_won: int = 0
    races: int = 0
    reactions: list[float] = field(default_factory=list)
    """The median reaction time in each of the latest matches, oldest first."""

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
        """The later half of the latest matches, less the earlier half, if that would show."""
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


def profile(user_id: int) -> Profile:
    """Under the standard rules."""
    return with_variants(user_id)[0]


def with_variants(user_id: int) -> tuple[Profile, list[Variant]]:
    """Also each set of house rules that was played, the most played first."""
    rows: dict[Ruleset, list[tuple[Any, ...]]] = defaultdict(list)
    for row in _rows(user_id):
        rows[Ruleset(*row[:3])].append(row[3:])
    standard = _profile(user_id, rows.pop(STANDARD, []), with_trend=True)
    in_order = sorted(rows, key=lambda rules: -len(rows[rules]))
    return standard, [Variant(rules, *_profile(user_id, rows[rules])) for rules in in_order]


def _profile(user_id: int, rows: list[tuple[Any, ...]], *, with_trend: bool = False) -> Profile:
    return Profile(
        people=_figures(user_id, (row for row in rows if not row[0]), with_trend),
        bots=_figures(user_id, (row for row in rows if row[0]), with_trend),
    )


def _figures(user_id: int, rows: Iterable[tuple[Any, ...]], with_trend: bool) -> Figures:
    found, seats, by_opponent, quickest = Figures(), {}, defaultdict(list), []
    for level, pk, host, guest, aliased, handicap, winner, races, races_won_0, *fastest in rows:
        seat = seats[pk] = int(host != user_id)
        found.results.append(None if winner is None else winner == seat)
        opponent = None if aliased else level or (host if seat else guest)
        by_opponent[opponent].append(found.results[-1])
        found.races += races
        found.races_won += races - races_won_0 if seat else races_won_0
        # With a handicap, a round can be short without being fast.
        if fastest[seat] is not None and not handicap:
            quickest.append((fastest[seat], pk, seat))
    found.by_opponent = {who: _record(results) for who, results in by_opponent.items()}
    if with_trend:
        found.reactions = _reactions(dict(list(seats.items())[-TREND_MATCHES:]))
    if quickest:
        ms, pk, seat = min(quickest)
        rounds = Round.objects.filter(match=pk, winner=seat, won_by=WonBy.CARDS, duration_ms=ms)
        found.fastest = rounds.defer("log").first()
    return found


def rating_chart(user_id: int) -> Chart:
    latest = Rating.objects.filter(player=user_id).order_by("-pk")[:RATINGS_CHARTED]
    points = [(rating.matches, rating.points) for rating in reversed(latest)]
    if points and points[0][0] == 1:
        points.insert(0, (0, START_POINTS))
    return Chart(
        _("Rating"), "line", {_("Rating"): points}, x_title=_("Rated matches"), from_zero=False
    )


def _record(results: list[bool | None]) -> HeadToHead:
    return HeadToHead(results.count(True), results.count(False), results.count(None))


def _reactions(seat_by_match: dict[int, int]) -> list[float]:
    rounds = Round.objects.filter(match__in=seat_by_match)
    times = defaultdict(list)
    for match_id, *reactions in rounds.values_list("match", "reaction_0", "reaction_1"):
        if (ms := reactions[seat_by_match[match_id]]) is not None:
            times[match_id].append(ms)
    return [median(times[match_id]) for match_id in seat_by_match if match_id in times]


def _rows(user_id: int) -> Iterable[tuple[Any, ...]]:
    """A row a match, oldest first. Of its rounds, only the index `round_figures` is read."""
    won_on_cards = [Q(rounds__winner=seat, rounds__won_by=WonBy.CARDS) for seat in BOTH]
    return (
        Match.objects.counted()
        .without_walkovers()
        .played_by(user_id)
        .values_list(
            *map(term, ("best_of", "same_rank", "jokers", "bot_level")),
            *("pk", "series__player_0", "series__player_1", "series__uses_aliases"),
            *(term("handicap"), "winner"),
        )
        .annotate(
            races=Sum("rounds__races", default=0),
            races_won_0=Sum("rounds__races_won_0", default=0),
            fastest_0=Min("rounds__duration_ms", filter=won_on_cards[0]),
            fastest_1=Min("rounds__duration_ms", filter=won_on_cards[1]),
        )
        .order_by("ended_at", "pk")
    )
