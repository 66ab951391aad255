"""Ranges of days in UTC, and how SQL finds a moment's day."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.db.models import DateField, Func, Q
from django.utils import timezone

ONE_DAY = timedelta(days=1)
EARLIEST = date(2000, 1, 1)


class Span(NamedTuple):
    """Both ends are included."""

    first: date
    last: date

    def holds(self, field: str) -> Q:
        start, end = (datetime.combine(day, time(), UTC) for day in self)
        return Q(**{f"{field}__gte": start, f"{field}__lt": end + ONE_DAY})

    def days(self) -> list[date]:
        return [self.first + ONE_DAY * n for n in range((self.last - self.first).days + 1)]


class DayOf(Func):
    """Like `TruncDate`, which on SQLite calls into Python for every row."""

    function = "DATE"  # Django keeps its connections in UTC.
    output_field = DateField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="SUBSTR(%(expressions)s, 1, 10)", **extra)


def today() -> date:
    return timezone.now().date()


def all_time() -> Span:
    return Span(EARLIEST, today())
