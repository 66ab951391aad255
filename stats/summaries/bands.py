"""The bars of each histogram."""

from bisect import bisect_right
from typing import NamedTuple

from django.db.models import Case, Value, When


class Bands(NamedTuple):
    starts: tuple[int, ...]
    """A band is keyed by its start, and runs up to the next one. The last has no end."""
    unit: int = 1

    def key_in_sql(self, field: str) -> Case:
        return Case(
            *(
                When(**{f"{field}__gte": start * self.unit}, then=Value(str(start)))
                for start in reversed(self.starts)
            )
        )

    def key_of(self, value: int) -> str:
        return str(self.starts[bisect_right(self.starts, value // self.unit) - 1])

    @property
    def labels(self) -> dict[str, str]:
        """By key."""
        labels = {
            str(start): f"{start}\N{EN DASH}{end - 1}" if end - start > 1 else str(start)
            for start, end in zip(self.starts, self.starts[1:], strict=False)
        }
        return labels | {str(self.starts[-1]): f"{self.starts[-1]}+"}


SITTINGS = Bands((1, 2, 3, 4, 5, 6, 10))
SECONDS = Bands((0, 15, 30, 45, 60, 75, 90, 105, 120), unit=1_000)
FLIPS = Bands((0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10))
MARGINS = Bands((0, 25, 50, 75, 100, 125, 150, 175, 200))
TRIPS = Bands((0, 10, 25, 50, 100, 200, 300))
GAPS = Bands((1, 10, 25, 50, 100, 200))
