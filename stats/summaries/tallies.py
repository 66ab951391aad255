"""Which rows each stored figure counts. A day's summary and a figure's list both start here."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from django.db.models import (
    Case,
    Count,
    Exists,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Abs, Cast, Concat
from django.db.models.lookups import Exact

from games.models import Match, Round
from games.models.matches import has_standard_rules, term
from games.rules.ruleset import Ruleset
from games.table.results import WonBy
from practice.models import Run
from stats.days import DayOf, Scope, Span
from stats.models import Way
from stats.summaries import bands


class Figure(StrEnum):
    MATCHES = auto()
    ENDINGS = auto()
    REMATCHES = auto()
    SITTINGS = auto()
    BOTS = auto()
    RUNS = auto()
    ROUNDS = auto()
    SECONDS = auto()
    FLIPS = auto()
    RULES = auto()
    RULES_TIME = auto()
    RULES_FLIPS = auto()
    TRIPS_0 = auto()
    TRIPS_1 = auto()
    MARGINS = auto()
    """Read from the logs, so it has no `Tally`."""
    RACES = auto()
    MISORDERED = auto()
    SLOW_ROUNDS = auto()
    SLOW_RACES = auto()


class Tally(NamedTuple):
    title: str
    rows: QuerySet[Any]
    """Of matches, rounds or runs."""
    key: Any = Value("")
    total: Any = Value(0)
    size: Any = Count("pk")


def within(rows: QuerySet[Any], scope: Scope) -> QuerySet[Any]:
    if rows.model is Run:
        return rows.filter(scope.allows("series__simulated"), deal__day__range=scope.span)
    started = scope.span.holds("started_at"), scope.allows("series__simulated")
    if rows.model is Match:
        return rows.filter(*started)
    # As a subquery, or SQLite reads every round that there is.
    return rows.filter(match__in=PLAYED.filter(*started))


def by_day(rows: QuerySet[Any], span: Span) -> QuerySet[Any]:
    """Those of real and simulated players, each with its `day_id` and `simulated`."""
    to_match = "match__" if rows.model is Round else ""
    day = F("deal__day") if rows.model is Run else DayOf(f"{to_match}started_at", span)
    found: QuerySet[Any] = within(rows, Scope(span, simulated=True)).annotate(
        day_id=day, simulated=F(f"{to_match}series__simulated")
    )
    return found.order_by()


def way_of(through: str = "") -> Case:
    """`through` leads to the series."""
    return Case(
        When(**{f"{through}solo": True}, then=Value(Way.DAILY)),
        When(**{f"{through}one_match": True}, then=Value(Way.ROOM)),
        When(**{f"{through}bot_level": ""}, then=Value(Way.INVITE)),
        default=Value(Way.BOT),
    )


def ruleset_of(key: str) -> Ruleset:
    """From the key of a figure that is by house rules."""
    rounds: Any = int(key[0])
    return Ruleset(rounds, same_rank="d" in key, jokers="j" in key)


def _rules_key(through: str) -> Concat:
    """Such as `3dj`: best of three, with doubles and jokers."""
    letters = (
        _either(Exact(term(field, through), True), letter, "")
        for field, letter in (("same_rank", "d"), ("jokers", "j"))
    )
    return Concat(Cast(term("best_of", through), TextField()), *letters, output_field=TextField())


def _either(condition: Any, if_so: str, if_not: Any) -> Case:
    otherwise = Value(if_not) if isinstance(if_not, str) else if_not
    return Case(When(condition, then=Value(if_so)), default=otherwise)


def _words(*parts: Any) -> Concat:
    spaced = [each for part in parts for each in (Value(" "), part)]
    return Concat(*spaced[1:], output_field=TextField())


def _histogram(title: str, rows: QuerySet[Any], field: str, bars: bands.Bands) -> Tally:
    return Tally(title, rows, bars.key_in_sql(field), Sum(field))


PLAYED = Match.objects.filter(voided_at=None).without_walkovers()
RACED = Round.objects.filter(match__series__bot_level="", races__gt=0)

# For the person who has seat 0 against a bot.
_outcome = _either(Q(winner=0), "won", _either(Q(winner=1), "lost", "drawn"))
_same_table = Match.objects.filter(series=OuterRef("series"))
_followed = Exists(_same_table.filter(number__gt=OuterRef("number")))
_length = _same_table.filter(voided_at=None).values("series").annotate(n=Count("pk")).values("n")
_last_matches = (
    Match.objects.filter(~_followed, series__one_match=False, series__closed_at__isnull=False)
    .alias(length=Subquery(_length))
    .filter(length__gt=0)
)
_even = PLAYED.counted().filter(has_standard_rules(), Exact(term("handicap"), 0))
_on_cards = Round.objects.filter(won_by=WonBy.CARDS)
_standard = _on_cards.filter(has_standard_rules("match__"))
_house = _on_cards.filter(~has_standard_rules("match__"))
_of_people = Q(match__series__bot_level="")
_uneven = (
    _on_cards.filter(_of_people, Exact(term("handicap", "match__"), 0))
    .alias(
        gap=Abs(F("round_trip_0") - F("round_trip_1")),
        slower=Case(When(round_trip_0__gt=F("round_trip_1"), then=0), default=1),
    )
    .filter(gap__gt=0)
)
_gap = bands.GAPS.key_in_sql("gap")
_won_by_slower = Case(When(slower=0, then="races_won_0"), default=F("races") - F("races_won_0"))

TALLIES = {
    Figure.MATCHES: Tally("Matches", PLAYED, way_of("series__")),
    Figure.ENDINGS: Tally("Matches that ended", PLAYED.exclude(ending=""), F("ending")),
    Figure.REMATCHES: Tally(
        "Finished matches, and whether another followed",
        PLAYED.counted().filter(series__one_match=False),
        _words(way_of("series__"), _outcome, _either(_followed, "again", "last")),
    ),
    Figure.SITTINGS: _histogram("Sittings", _last_matches, "length", bands.SITTINGS),
    Figure.BOTS: Tally(
        "Even matches against a bot",
        _even.exclude(series__bot_level=""),
        _words(term("bot_level"), _outcome),
    ),
    Figure.RUNS: Tally("Daily runs", Run.objects.dealt()),
    Figure.ROUNDS: Tally("Rounds", Round.objects.all()),
    Figure.SECONDS: _histogram("Rounds by seconds", _standard, "duration_ms", bands.SECONDS),
    Figure.FLIPS: _histogram("Rounds by flips", _standard, "flips", bands.FLIPS),
    Figure.RULES: Tally(
        "Matches with house rules", PLAYED.filter(~has_standard_rules()), _rules_key("")
    ),
    Figure.RULES_TIME: Tally("Rounds", _house, _rules_key("match__"), Sum("duration_ms")),
    Figure.RULES_FLIPS: Tally("Rounds", _house, _rules_key("match__"), Sum("flips")),
    Figure.TRIPS_0: _histogram(
        "Rounds", Round.objects.exclude(round_trip_0=None), "round_trip_0", bands.TRIPS
    ),
    Figure.TRIPS_1: _histogram(
        "Rounds",
        Round.objects.filter(_of_people).exclude(round_trip_1=None),
        "round_trip_1",
        bands.TRIPS,
    ),
    Figure.RACES: Tally("Rounds with a race", RACED, total=Sum("races")),
    Figure.MISORDERED: Tally(
        "Rounds with a race in the wrong order",
        RACED.filter(misordered__gt=0),
        total=Sum("misordered"),
    ),
    Figure.SLOW_ROUNDS: Tally(
        "Rounds by the gap in ms, and how the slower link did",
        _uneven,
        _words(_gap, _either(Q(winner=F("slower")), "won", "lost")),
    ),
    Figure.SLOW_RACES: Tally("Rounds", _uneven, _gap, Sum(_won_by_slower), size=Sum("races")),
}
