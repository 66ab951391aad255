"""The ratio of two systems' samples, with its 95% interval."""

from random import Random
from statistics import quantiles
from typing import NamedTuple, Self

RESAMPLES = 2_000


class Ratio(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, tops: list[float], bottoms: list[float]) -> Self:
        """Of the totals, since a median would leave out rare work. Samples are redrawn in pairs."""
        pairs, rng = list(zip(tops, bottoms, strict=True)), Random(0)
        draws = (rng.choices(pairs, k=len(pairs)) for _ in range(RESAMPLES))
        ratios = (sum(a for a, _ in draw) / sum(b for _, b in draw) for draw in draws)
        low, *_, high = quantiles(ratios, n=40)
        return cls(sum(tops) / sum(bottoms), low, high)

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"
