"""What happened on these days, against the same number of days before."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from datetime import date
from typing import Any

from django.db.models import Count, Min, QuerySet, Sum

from stats import people
from stats.days import EARLIEST, DayOf, Span
from stats.lists import LISTS, Links
from stats.models import Day, Way
from stats.pages.cells import Value
from stats.pages.panels import Sheet
from stats.pages.series import LOSSES, rematch_keys
from stats.pages.tiles import Tile
from stats.summaries.sums import buckets
from stats.summaries.tallies import Figure

FIGURES = (Figure.MATCHES, Figure.ROUNDS, Figure.RUNS, Figure.SITTINGS, Figure.REMATCHES)

ByDay = Mapping[date, int]


class Overview:
    def __init__(self, links: Links) -> None:
        self._links, self.span, self.before = links, links.scope.span, None
        if self.span.first > EARLIEST:
            self.before = self.span.before
        self._both = links.scope.on(Span((self.before or self.span).first, self.span.last))
        self._stored: dict[str, list[Any]] = defaultdict(list)
        rows = buckets(self._both, FIGURES).values_list("figure", "key", "day")
        for figure, *row in rows.annotate(Sum("count"), Sum("total")):
            self._stored[figure].append(row)
        sign_ups = self._by_day(people.signed_up(self._both), "signed_up_at")
        if not self.before:
            first = Day.objects.aggregate(first=Min("date"))["first"] or self.span.last
            self.span = Span(min(first, self.span.last, *sign_ups), self.span.last)
        self.tiles = [*self._of_people(sign_ups), *self._of_play(), *self._of_series()]

    def totals_sheet(self) -> Sheet:
        rows = [
            [
                tile.title,
                tile.now.number,
                tile.before and tile.before.number,
                tile.difference(decimals=2),
                tile.meaning,
            ]
            for tile in self.tiles
        ]
        return Sheet(["Figure", "These days", "Before", "Change", "Definition"], rows)

    def days_sheet(self) -> Sheet:
        """A mean or a share is empty on a day with nothing to take it of."""
        rows = [
            [day, *(Value(tile.by_day.get(day, tile.when_idle)).number for tile in self.tiles)]
            for day in self.tiles[0].charted.days()
        ]
        return Sheet(["Day", *(tile.title for tile in self.tiles)], rows)

    def _of_people(self, sign_ups: ByDay) -> list[Tile]:
        def players(span: Span) -> Value:
            ids = people.days_played(self._both.on(span)).values("player_id")
            return Value(ids.distinct().count(), self._links.to("players", span=span))

        active, new = people.players_by_day(self._both), people.new_by_day(self._both)
        return [
            self._tile("Players", "Dealt a match or a daily run.", players, active),
            self._count("New players", "Dealt their first ever.", new, "new"),
            self._count("Sign-ups", "New accounts, less staff.", sign_ups, "sign_ups"),
        ]

    def _of_play(self) -> list[Tile]:
        def stored(title: str, meaning: str, figure: Figure, *keys: str) -> Tile:
            return self._count(title, meaning, self._sizes(figure, keys), figure, *keys)

        in_groups = self._by_day(LISTS["in_groups"].rows(self._both), "started_at")
        return [
            stored("Daily runs", "Attempts at a daily deal.", Figure.RUNS),
            stored("Matches", "Dealt, however they ended.", Figure.MATCHES),
            stored(
                "By invite", "Matches of two people, outside rooms.", Figure.MATCHES, Way.INVITE
            ),
            stored("Against bots", "Matches with a bot.", Figure.MATCHES, Way.BOT),
            stored("In rooms", "Matches of a room\u2019s tournament.", Figure.MATCHES, Way.ROOM),
            self._count(
                "In groups", "Matches in a group\u2019s standings.", in_groups, "in_groups"
            ),
            stored("Rounds", "Finished, in all matches.", Figure.ROUNDS),
        ]

    def _of_series(self) -> list[Tile]:
        matches: dict[date, int] = defaultdict(int)
        for _key, day, _count, total in self._stored[Figure.SITTINGS]:
            matches[day] += total
        again, ended = (self._sizes(Figure.REMATCHES, keys) for keys in rematch_keys(*LOSSES))
        sittings = self._sizes(Figure.SITTINGS)
        return [
            self._ratio("Matches a sitting", "The mean, at closed tables.", matches, sittings),
            self._ratio(
                "Rematch after a loss", "To a person or a bot, outside rooms.", again, ended, "%"
            ),
        ]

    def _count(self, title: str, meaning: str, by_day: ByDay, name: str, *keys: str) -> Tile:
        def value(span: Span) -> Value:
            return Value(_added(by_day, span), self._links.to(name, *keys, span=span))

        return self._tile(title, meaning, value, by_day)

    def _ratio(self, title: str, meaning: str, parts: ByDay, wholes: ByDay, unit: str = "") -> Tile:
        scale = 100 if unit == "%" else 1

        def value(span: Span) -> Value:
            whole = _added(wholes, span)
            ratio = scale * _added(parts, span) / whole if whole else None
            return Value(ratio, self._links.to_page("stats_series", span), unit=unit)

        by_day = {day: scale * parts.get(day, 0) / whole for day, whole in wholes.items()}
        return self._tile(title, meaning, value, by_day)

    def _tile(
        self, title: str, meaning: str, value: Callable[[Span], Value], by_day: Mapping[date, float]
    ) -> Tile:
        before = self.before and value(self.before)
        return Tile(title, meaning, value(self.span), before, by_day, self.span)

    def _sizes(self, figure: Figure, keys: Collection[str] = ()) -> ByDay:
        by_day: dict[date, int] = defaultdict(int)
        for key, day, count, _total in self._stored[figure]:
            if key in keys or not keys:
                by_day[day] += count
        return by_day

    def _by_day(self, rows: QuerySet[Any], field: str) -> ByDay:
        return dict(rows.values_list(DayOf(field, self._both.span)).annotate(Count("pk")))


def _added(by_day: ByDay, span: Span) -> int:
    return sum(count for day, count in by_day.items() if span.first <= day <= span.last)
