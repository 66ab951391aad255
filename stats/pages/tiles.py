"""A figure beside the same for the period before, with a bar for each day of both."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from stats.days import Span
from stats.pages.cells import Value

CHART_HEIGHT = 30


@dataclass
class Tile:
    title: str
    meaning: str
    now: Value
    before: Value | None
    """None for all time."""
    by_day: Mapping[date, float]
    span: Span

    @property
    def when_idle(self) -> int | None:
        return 0 if isinstance(self.now.value, int) else None

    def difference(self, decimals: int = 1) -> float | None:
        """Of the two figures as they are shown."""
        now, before = self.now.value, self.before and self.before.value
        if isinstance(now, int | float) and isinstance(before, int | float):
            return round(round(now, decimals) - round(before, decimals), decimals)
        return None

    @property
    def direction(self) -> str:
        difference = self.difference()
        return "" if not difference else "up" if difference > 0 else "down"

    @property
    def change(self) -> str:
        """It is followed by the earlier figure."""
        if not (difference := self.difference()):
            return "Was" if difference is None else "Still"
        unit = " points" if self.now.unit == "%" else ""
        sign = "+" if difference > 0 else "\N{MINUS SIGN}"
        return f"{sign}{Value(abs(difference), unit=unit).text} from"

    @property
    def charted(self) -> Span:
        return Span(self.span.before.first, self.span.last) if self.before else self.span

    @property
    def view_box(self) -> str:
        return f"0 0 {self.charted.length} {CHART_HEIGHT}"

    @property
    def bars(self) -> dict[str, str]:
        """As an SVG path for each period."""
        paths, first = {"before": "", "now": ""}, self.charted.first
        most = max(self.by_day.values(), default=0)
        for day, value in self.by_day.items():
            if value:
                x, height = (day - first).days + 0.5, max(1, CHART_HEIGHT * value / most)
                period = "before" if day < self.span.first else "now"
                paths[period] += f"M{x} {CHART_HEIGHT}v-{height:.1f}"
        return paths
