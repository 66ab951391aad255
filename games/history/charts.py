"""A chart, described for `games/js/pages/charts.js`. Templates show one with `{% chart %}`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct


class Chart(Struct, frozen=True):
    title: str
    kind: Literal["line", "steps", "bar", "stacked"]
    series: Mapping[str, Sequence[float | tuple[float, float] | None]]
    """By name: a value for each label, or with no labels, (x, y) points."""
    labels: Sequence[str] = ()
    x_title: str = ""
    y_title: str = ""
    from_zero: bool = True
