"""Whether one set of times is really slower than another."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import sqrt
from statistics import median
from typing import NamedTuple

MIN_TIMES = 12


class Comparison(NamedTuple):
    """With too few of either, they count as alike."""

    times: Sequence[float]
    others: Sequence[float]

    @property
    def ratio(self) -> float:
        """Of the medians."""
        usual = self._usual()
        return median(self.times) / usual if usual else 1

    @property
    def z(self) -> float:
        """Mann-Whitney's U, in standard deviations above chance. One long pause cannot sway it."""
        if not self._usual():
            return 0
        n, m, others = len(self.times), len(self.others), sorted(self.others)
        u = sum(bisect_left(others, time) + bisect_right(others, time) for time in self.times) / 2
        return (u - n * m / 2) / sqrt(n * m * (n + m + 1) / 12)

    def _usual(self) -> float | None:
        return median(self.others) if min(len(self.times), len(self.others)) >= MIN_TIMES else None


def against_the_rest(times: Sequence[float], all_in_order: Sequence[float]) -> Comparison:
    rest = list(all_in_order)
    for time in times:
        del rest[bisect_left(rest, time)]
    return Comparison(times, rest)
