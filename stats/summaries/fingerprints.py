"""A line for each day, which changes whenever that day's figures could.

Nothing tells the summaries of a change. So a void, a late result, a deleted player or a guest who
signs in is noticed, whichever process or command did it.
"""

from collections import defaultdict
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from django.conf import settings
from django.db.models import Count, F, Max, Sum
from django.utils import timezone

from games.days import today
from games.models import Match, Round, Series
from lobby.models import Invite
from practice.models import Run
from stats.days import EARLIEST, ONE_DAY, DayOf, Span, start_of

VERSION = 2
"""Raise this when a figure's definition changes, and every summary is made again."""
SETTLES_IN = timedelta(minutes=15)
"""After a match ends, its last race or a rematch past midnight may still come."""
UNSETTLED = "unsettled"
BUSY_DAY = 200
"""With this many games, a day that is still in play is summarised only once a minute."""
BUSY = "busy"

_OF_MATCHES = {
    "matches": Count("pk"),
    "last_end": Max("ended_at"),
    "voided": Count("voided_at"),
    "ended": Count("ended_at"),
    "rounds_played": Sum(F("score_0") + F("score_1")),
}
_OF_RUNS = {"runs": Count("*"), "cleared": Count("ms"), "runners": Sum("player")}
_OF_INVITES = {"seats_offered": Count("*"), "seats_waiting": Sum("host")}

Marks: TypeAlias = dict[date, dict[str, Any]]


class Seen(NamedTuple):
    day: date
    games: int
    fingerprint: str


def of_every_day() -> list[Seen]:
    """Those on which anything happened."""
    recent = Span(today() - ONE_DAY, today())
    past = Span(EARLIEST, recent.first - ONE_DAY)
    marks = _marks_of_past(past, _totals_before(start_of(recent.first))) | _marks(recent)
    return [_seen(day, own, marks.get(day - ONE_DAY, {})) for day, own in marks.items()]


def _seen(day: date, own: dict[str, Any], day_before: dict[str, Any]) -> Seen:
    games, now = own.get("matches", 0) + own.get("runs", 0), timezone.now()
    if not own.get("last_end") or now - own["last_end"] >= SETTLES_IN:
        zone = (f"{start_of(each):%z}" for each in (day, day + ONE_DAY))
        # A series that ran past midnight gets shorter when one of yesterday's matches is voided.
        parts = (VERSION, *zone, day_before.get("voided", 0), *own.values())
        return Seen(day, games, " ".join(map(str, parts)))
    if games < BUSY_DAY:
        return Seen(day, games, UNSETTLED)
    return Seen(day, games, f"{BUSY} at {now:%Y-%m-%d %H:%M}, {own['voided']} void")


def _of_tables(through: str, name: str) -> dict[str, Any]:
    return {
        f"{name}_closed": Count(f"{through}closed_at"),
        f"{name}_hosts": Sum(f"{through}player_0"),
        f"{name}_opponents": Sum(f"{through}player_1"),
    }


def _marks(span: Span) -> Marks:
    matches = Match.objects.filter(span.holds("started_at"))
    tables = Series.objects.filter(span.holds("created_at"))
    invites = Invite.objects.filter(span.holds("created_at"))
    runs = Run.objects.filter(deal__day__range=span)
    untimed = Round.objects.filter(timed_as_shown=None)
    marks: Marks = defaultdict(dict)
    rows: Any
    for rows, day, sums in (
        (matches, DayOf("started_at", span), _OF_MATCHES | _of_tables("series__", "matches")),
        (tables, DayOf("created_at", span), _of_tables("", "seats")),
        (invites, DayOf("created_at", span), _OF_INVITES),
        (runs, F("deal__day"), _OF_RUNS | {"started": Count("started_at")}),
        (untimed, DayOf("match__started_at", span), {"untimed": Count("pk")}),
    ):
        for row in rows.values(day=day).annotate(**sums).order_by():
            if span.first <= (key := row.pop("day")) <= span.last:
                marks[key] |= row
    return dict(marks)


@lru_cache(1)
def _marks_of_past(span: Span, totals: object) -> Marks:
    """Grouping by day costs ten times as much as `totals`, so it waits for them to change."""
    # An old day gains no seats. Clearing those that were never dealt changes no figure.
    return {
        day: {name: value for name, value in own.items() if not name.startswith("seats_")}
        for day, own in _marks(span).items()
    }


def _totals_before(moment: datetime) -> object:
    # With `exclude`, SQLite reads each table straight through, and not by way of an index.
    matches = Match.objects.exclude(started_at__gte=moment)
    tables = Series.objects.exclude(created_at__gte=moment)
    runs = Run.objects.filter(deal__day__lt=moment.date())
    return (
        settings.SPEED_TIME_ZONE,
        *matches.aggregate(**_OF_MATCHES).values(),
        *tables.aggregate(tables=Count("*"), **_of_tables("", "seats")).values(),
        *Invite.objects.exclude(created_at__gte=moment).aggregate(**_OF_INVITES).values(),
        *runs.aggregate(**_OF_RUNS).values(),
        Round.objects.filter(timed_as_shown=None).count(),
    )
