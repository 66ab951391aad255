"""Weeks, months and seasons, in the site's time zone. A week begins on Monday."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.days import today
from groups.models import Kind, Season


class Period(NamedTuple):
    kind: Kind
    first_day: date
    last_day: date
    season: Season | None = None

    @property
    def key(self) -> str:
        """For `?period=`."""
        return f"season-{self.season.pk}" if self.season else self.kind.value

    @property
    def name(self) -> str:
        """For a week or a month, that of the current one."""
        if self.season:
            return self.season.name
        names = {Kind.WEEK: _("This week"), Kind.MONTH: _("This month"), Kind.ALL: _("All time")}
        return names[self.kind]

    def has(self, day: date) -> bool:
        return self.first_day <= day <= self.last_day


ALL_TIME = Period(Kind.ALL, date.min, date.max)
UNKNOWN = gettext_lazy("Choose a period: week, month, all or one of the seasons.")


def week_of(day: date) -> Period:
    monday = day - timedelta(days=day.weekday())
    return Period(Kind.WEEK, monday, monday + timedelta(days=6))


def month_of(day: date) -> Period:
    first = day.replace(day=1)
    next_first = (first + timedelta(days=31)).replace(day=1)
    return Period(Kind.MONTH, first, next_first - timedelta(days=1))


def of_season(season: Season) -> Period:
    return Period(Kind.SEASON, season.first_day, season.last_day, season)


def around(days: Iterable[date], seasons: Iterable[Season]) -> set[Period]:
    """Those that can have a champion, and hold any of these days."""
    terms = [*map(of_season, seasons)]
    return {each for day in days for each in (week_of(day), month_of(day), *terms) if each.has(day)}


def on_offer(seasons: Iterable[Season]) -> list[Period]:
    return [week_of(today()), month_of(today()), ALL_TIME, *map(of_season, seasons)]


def find(typed: str, seasons: Iterable[Season]) -> Period | None:
    key = typed.strip().lower() or Kind.MONTH
    return next((each for each in on_offer(seasons) if each.key == key), None)


def current(seasons: Iterable[Season]) -> Period:
    """The running season that began last, or else this month."""
    running = (each for each in map(of_season, seasons) if each.has(today()))
    return next(running, month_of(today()))
