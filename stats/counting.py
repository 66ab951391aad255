"""From matches and rounds to a day's summary rows. docs/hosting/admin.md defines each figure."""

import contextlib
from collections.abc import Iterator
from datetime import date
from functools import reduce
from operator import or_
from typing import Any

import msgspec
from django.db.models import (
    Case,
    Count,
    Exists,
    F,
    Max,
    Min,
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

from games.models import Match, MatchQuerySet, Round
from games.models.matches import IMPLAUSIBLE_MS, has_standard_rules, term
from games.rules.log import BrokenLogError, RoundLog, check_format
from games.rules.pairs import BOTH
from games.rules.ruleset import Ruleset
from games.table.results import WonBy
from realtime.db.cursors import cursor_scope
from stats import bands
from stats.days import DayOf, Span
from stats.models import Bucket, Figure, PlayerDay

LOGS_AT_ONCE = 200
ROWS, NOTHING = Count("pk"), Value(0)


def buckets(days: list[date]) -> list[Bucket]:
    matches, rounds = _matches(days), _rounds(days)
    return [
        *_of_matches(matches),
        *_of_series(matches),
        *_of_rounds(rounds),
        *_of_house_rules(matches, rounds),
        *_of_links(rounds),
    ]


def ruleset_of(key: str) -> Ruleset:
    """From the key of a bucket that is by house rules."""
    rounds: Any = int(key[0])
    return Ruleset(rounds, same_rank="d" in key, jokers="j" in key)


def player_days(days: list[date]) -> list[PlayerDay]:
    found: dict[tuple[Any, ...], PlayerDay] = {}
    matches: QuerySet[Any] = _matches(days).filter(voided_at=None)
    for seat in BOTH:
        reaction = f"rounds__reaction_{seat}"
        unaided = Q(**{f"rounds__hinted_{seat}": False})
        implausible = unaided & Q(**{f"{reaction}__lt": IMPLAUSIBLE_MS})
        rows = (
            matches.filter(**{f"series__player_{seat}__isnull": False})
            .values("day_id", "simulated", player_id=F(f"series__player_{seat}"))
            .annotate(
                timed_rounds=Count(reaction, filter=unaided),
                implausible_rounds=Count(reaction, filter=implausible),
                held_ms=Sum(f"rounds__held_{seat}", default=0),
                quickest_ms=Min(reaction, filter=unaided),
                first_implausible_id=Min("rounds__pk", filter=implausible),
                last_implausible_id=Max("rounds__pk", filter=implausible),
            )
        )
        for row in rows:
            key, new = (row["day_id"], row["simulated"], row["player_id"]), PlayerDay(**row)
            found[key] = _both_seats(found[key], new) if key in found else new
    return list(found.values())


def _both_seats(one: PlayerDay, other: PlayerDay) -> PlayerDay:
    one.timed_rounds += other.timed_rounds
    one.implausible_rounds += other.implausible_rounds
    one.held_ms += other.held_ms
    best = {"quickest_ms": min, "first_implausible_id": min, "last_implausible_id": max}
    for field, pick in best.items():
        known = {getattr(one, field), getattr(other, field)} - {None}
        setattr(one, field, pick(known, default=None))
    return one


def _matches(days: list[date]) -> MatchQuerySet:
    return Match.objects.filter(_on(days)).annotate(
        day_id=DayOf("started_at"), simulated=F("series__simulated")
    )


def _rounds(days: list[date]) -> QuerySet[Round]:
    # As a subquery, or SQLite reads every round that there is.
    matches = Match.objects.filter(_on(days), voided_at=None)
    return Round.objects.filter(match__in=matches).annotate(
        day_id=DayOf("match__started_at"), simulated=F("match__series__simulated")
    )


def _on(days: list[date]) -> Q:
    return reduce(or_, (Span(day, day).holds("started_at") for day in days))


def _tally(
    figure: Figure, rows: QuerySet[Any], key: Any, total: Any = NOTHING, count: Any = ROWS
) -> list[Bucket]:
    grouped = rows.values("day_id", "simulated", key=key).annotate(count=count, total=total)
    return [Bucket(figure=figure, **row) for row in grouped.order_by()]


def _histogram(figure: Figure, rows: QuerySet[Any], field: str, bars: bands.Bands) -> list[Bucket]:
    return _tally(figure, rows, bars.key_in_sql(field), Sum(field))


def _of_matches(matches: MatchQuerySet) -> Iterator[Bucket]:
    yield from _tally(Figure.MATCHES, matches.filter(voided_at=None), F("ending"))
    level = term("bot_level")
    even = matches.counted().filter(has_standard_rules(), Exact(term("handicap"), 0))
    with_bots = even.exclude(series__bot_level="")
    yield from _tally(Figure.BOT_WINS, with_bots, level, Count("pk", filter=Q(winner=0)))
    yield from _tally(Figure.BOT_DRAWS, with_bots, level, Count("pk", filter=Q(winner=None)))


def _of_series(matches: MatchQuerySet) -> Iterator[Bucket]:
    matches = matches.filter(series__one_match=False)  # Those offer no rematch.
    same_table = Match.objects.filter(series=OuterRef("series"))
    followed = Exists(same_table.filter(number__gt=OuterRef("number")))
    rematches = Count("pk", filter=Q(followed))
    yield from _tally(Figure.REMATCHES, matches.counted(), term("bot_level"), rematches)
    length = same_table.filter(voided_at=None).values("series").annotate(n=ROWS).values("n")
    last_matches = (
        matches.filter(~followed, series__closed_at__isnull=False)
        .alias(length=Subquery(length))
        .filter(length__gt=0)
    )
    yield from _histogram(Figure.SERIES, last_matches, "length", bands.SERIES)


def _of_rounds(rounds: QuerySet[Round]) -> Iterator[Bucket]:
    yield from _tally(Figure.ROUNDS, rounds, F("won_by"))
    played_out = rounds.filter(has_standard_rules("match__"), won_by=WonBy.CARDS)
    yield from _histogram(Figure.SECONDS, played_out, "duration_ms", bands.SECONDS)
    yield from _histogram(Figure.FLIPS, played_out, "flips", bands.FLIPS)


def _of_house_rules(matches: MatchQuerySet, rounds: QuerySet[Round]) -> Iterator[Bucket]:
    matches = matches.filter(~has_standard_rules(), voided_at=None)
    yield from _tally(Figure.RULES, matches, _rules_key(""))
    played_out = rounds.filter(~has_standard_rules("match__"), won_by=WonBy.CARDS)
    yield from _tally(Figure.RULES_TIME, played_out, _rules_key("match__"), Sum("duration_ms"))
    yield from _tally(Figure.RULES_FLIPS, played_out, _rules_key("match__"), Sum("flips"))


def _rules_key(through: str) -> Concat:
    """Such as `3dj`: best of three, with doubles and jokers."""
    letters = (
        Case(When(Exact(term(field, through), True), then=Value(letter)), default=Value(""))
        for field, letter in (("same_rank", "d"), ("jokers", "j"))
    )
    return Concat(Cast(term("best_of", through), TextField()), *letters, output_field=TextField())


def _of_links(rounds: QuerySet[Round]) -> Iterator[Bucket]:
    people = rounds.filter(match__series__bot_level="")
    for field, seated in (("round_trip_0", rounds), ("round_trip_1", people)):
        measured = seated.filter(**{f"{field}__isnull": False})
        yield from _histogram(Figure.TRIPS, measured, field, bands.TRIPS)
    raced = people.filter(races__gt=0)
    yield from _margins(raced)
    yield from _tally(Figure.MISORDERED, raced, Value(""), Sum("misordered"), count=Sum("races"))

    uneven = (
        people.filter(Exact(term("handicap", "match__"), 0), won_by=WonBy.CARDS)
        .alias(
            gap=Abs(F("round_trip_0") - F("round_trip_1")),
            slower=Case(When(round_trip_0__gt=F("round_trip_1"), then=0), default=1),
        )
        .filter(gap__gt=0)
    )
    gap = bands.GAPS.key_in_sql("gap")
    yield from _tally(Figure.SLOW_ROUNDS, uneven, gap, Count("pk", filter=Q(winner=F("slower"))))
    won = Case(When(slower=0, then="races_won_0"), default=F("races") - F("races_won_0"))
    yield from _tally(Figure.SLOW_RACES, uneven, gap, Sum(won), count=Sum("races"))


def _margins(rounds: QuerySet[Round]) -> list[Bucket]:
    """Only the logs hold every margin. They are read as text, which msgspec decodes quickly."""
    found: dict[tuple[date, bool, str], list[int]] = {}
    logs: QuerySet[Any] = rounds.annotate(text=Cast("log", TextField())).order_by()
    rows = logs.values_list("day_id", "simulated", "text")
    with cursor_scope():
        for day, simulated, text in rows.iterator(LOGS_AT_ONCE):
            # One bad log spoils no other figure.
            with contextlib.suppress(msgspec.ValidationError, BrokenLogError):
                log = msgspec.json.decode(text, type=RoundLog)
                check_format(log.format)
                for race in log.races:
                    margin = abs(race.margin)
                    key = bands.MARGINS.key_of(margin)
                    found.setdefault((day, simulated, key), []).append(margin)
    return [
        Bucket(
            day_id=day,
            simulated=simulated,
            figure=Figure.MARGINS,
            key=key,
            count=len(margins),
            total=sum(margins),
        )
        for (day, simulated, key), margins in found.items()
    ]
