"""One person's reaction times, in a form that a bot can sample."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

POINTS = 10


class Reflexes(Struct, frozen=True):
    """Each holds the 5th, 15th ... 95th percentile in ms, which keeps the spread and the skew."""

    fresh: tuple[int, ...]
    """To play a move that has just appeared."""
    run: tuple[int, ...]
    """To follow one's own card with one already held."""

    @classmethod
    def of(cls, fresh: Sequence[int], run: Sequence[int]) -> "Reflexes":
        return cls(_percentiles(fresh), _percentiles(run))

    def sample(self, rng: Random, *, in_run: bool = False) -> float:
        points = self.run if in_run else self.fresh
        place = min(max(rng.random() * len(points) - 0.5, 0), len(points) - 1)
        low, high = points[int(place)], points[min(int(place) + 1, len(points) - 1)]
        return low + (high - low) * (place % 1)


def _percentiles(times: Sequence[int]) -> tuple[int, ...]:
    ordered = sorted(times)
    return tuple(ordered[int((n + 0.5) / POINTS * len(ordered))] for n in range(POINTS))
