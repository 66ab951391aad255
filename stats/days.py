"""Ranges of days in the site's time zone, and how SQL finds a moment's day."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from django.db.models import Case, DateField, Func, Q, Value, When
from django.utils.dateformat import format as format_date

from games.days import site_zone, today

ONE_DAY, ONE_WEEK = timedelta(days=1), timedelta(weeks=1)
EARLIEST = date(2000, 1, 1)


class Span(NamedTuple):
    """Both ends are included."""

    first: date
    last: date

    def __str__(self) -> str:
        first, last = map(shown, self)
        if self.first == EARLIEST:
            return f"up to {last}"
        if first == last:
            return last
        return f"{first.removesuffix(f' {self.last.year}')} to {last}"

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def before(self) -> "Span":
        """The same number of days, just before."""
        return Span(self.first - ONE_DAY * self.length, self.first - ONE_DAY)

    def holds(self, field: str) -> Q:
        start, end = start_of(self.first), start_of(self.last + ONE_DAY)
        return Q(**{f"{field}__gte": start, f"{field}__lt": end})

    def days(self) -> list[date]:
        return [self.first + ONE_DAY * n for n in range(self.length)]


class Scope(NamedTuple):
    """What a figure covers."""

    span: Span
    simulated: bool
    """Whether simulated players count too."""

    def on(self, span: Span) -> "Scope":
        return Scope(span, self.simulated)

    def allows(self, is_simulated: str = "simulated") -> Q:
        return Q() if self.simulated else ~Q(**{is_simulated: True})


class DayOf(Func):
    """Like `TruncDate`, which on SQLite calls into Python for every row. Right within `span`."""

    template = "DATE(%(expressions)s * INTERVAL '1 second')"  # Connections are in UTC.
    arg_joiner = " + "
    output_field = DateField()

    def __init__(self, field: str, span: Span) -> None:
        starts = [start_of(day) for day in (*span.days(), span.last + ONE_DAY)]
        # Around noon on the day that the clocks change, either offset gives the same date.
        changes = [
            When(**{f"{field}__gte": start.astimezone(UTC) + ONE_DAY / 2}, then=_offset(end))
            for start, end in pairwise(starts)
            if start.utcoffset() != end.utcoffset()
        ]
        super().__init__(field, Case(*reversed(changes), default=_offset(starts[0])))

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        # Without the fraction of a second, which SQLite may round up into the next day.
        template, joiner = "DATE(SUBSTR(%(expressions)s || ' seconds')", ", 1, 19), "
        return self.as_sql(compiler, connection, template=template, arg_joiner=joiner, **extra)


class MondayOf(Func):
    """Like `TruncWeek`, for a date, with no call into Python."""

    template = "DATE(DATE_TRUNC('week', CAST(%(expressions)s AS TIMESTAMP)))"
    output_field = DateField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "DATE(%(expressions)s, '-6 days', 'weekday 1')"
        return self.as_sql(compiler, connection, template=template, **extra)


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), site_zone())


def week_of(day: date) -> Span:
    monday = day - ONE_DAY * day.weekday()
    return Span(monday, monday + ONE_WEEK - ONE_DAY)


def all_time() -> Span:
    return Span(EARLIEST, today())


def everything() -> Scope:
    return Scope(all_time(), simulated=True)


def shown(day: date) -> str:
    return format_date(day, "j M Y")


def chart_labels(days: Sequence[date]) -> list[str]:
    """With the year only where it is needed, since a phone has room for few."""
    is_long = days and days[-1] - days[0] >= 52 * ONE_WEEK
    return [format_date(day, "j M y" if is_long else "j M") for day in days]


def _offset(moment: datetime) -> Value:
    return Value((moment.utcoffset() or timedelta()) // timedelta(seconds=1))
