"""Whether one set of times is really slower than another."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import sqrt
from statistics import median
from typing import NamedTuple

MIN_TIMES = 12


class Comparison(NamedTuple):
    z: float
    """Mann-Whitney's U, in standard deviations above chance. One long pause cannot sway it."""
    ratio: float
    """Of the medians."""


def compare(times: Sequence[float], others: Sequence[float]) -> Comparison:
    """With too few of either, they count as alike."""
    n, m = len(times), len(others)
    others = sorted(others)
    if min(n, m) < MIN_TIMES or not (usual := median(others)):
        return Comparison(0, 1)
    u = sum([bisect_left(others, time) + bisect_right(others, time) for time in times]) / 2
    return Comparison((u - n * m / 2) / sqrt(n * m * (n + m + 1) / 12), median(times) / usual)


def against_the_rest(times: Sequence[float], all_in_order: Sequence[float]) -> Comparison:
    rest = list(all_in_order)
    for time in times:
        del rest[bisect_left(rest, time)]
    return compare(times, rest)
