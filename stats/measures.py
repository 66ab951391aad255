"""Shares and histograms, each with the size of its sample."""

from collections.abc import Mapping
from math import sqrt
from typing import NamedTuple

from games.history.charts import Chart
from stats.bands import Bands

Z_95 = 1.96


class Share(NamedTuple):
    part: int = 0
    whole: int = 0

    @property
    def percent(self) -> float | None:
        return 100 * self.part / self.whole if self.whole else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval, in per cent."""
        if not self.whole:
            return None
        middle = self.part + Z_95**2 / 2
        spread = Z_95 * sqrt(self.part * (self.whole - self.part) / self.whole + Z_95**2 / 4)
        scale = 100 / (self.whole + Z_95**2)
        return max(0, (middle - spread) * scale), (middle + spread) * scale


class Histogram(NamedTuple):
    title: str
    counted: str
    measured_in: str
    bars: dict[str, int]
    mean: float | None

    @classmethod
    def of(
        cls, title: str, counted: str, measured_in: str, bands: Bands, sums: Mapping[str, Share]
    ) -> "Histogram":
        bars = {label: sums.get(key, Share()).whole for key, label in bands.labels.items()}
        size, total = sum(bars.values()), sum(each.part for each in sums.values())
        return cls(title, counted, measured_in, bars, total / bands.unit / size if size else None)

    @property
    def size(self) -> int:
        return sum(self.bars.values())

    @property
    def chart(self) -> Chart:
        series = {self.counted.capitalize(): list(self.bars.values())}
        return Chart(self.title, "bar", series, list(self.bars), x_title=self.measured_in)
