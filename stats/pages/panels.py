"""A figure as a page shows it: a definition, a table, perhaps a chart, and a download."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.text import slugify

from games.history.charts import Chart
from stats.lists import LISTS, Links
from stats.pages.cells import Cell, Value
from stats.summaries.bands import Bands
from stats.summaries.sums import Added


class Sheet(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass
class Panel:
    title: str
    meaning: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """Each starts with its own heading."""
    totals: dict[str, Value] = field(default_factory=dict)
    chart: Chart | None = None
    """With one, the table is folded away."""
    style: str = ""
    download: Sheet | None = None
    """Where the table's own shape would not suit a spreadsheet."""
    empty: str = "None, on these days."

    @property
    def name(self) -> str:
        return slugify(self.title)

    def sheet(self) -> Sheet:
        if self.download:
            return self.download
        headings = list(self.headings)
        if self.rows:
            first = zip(self.headings, self.rows[0], strict=True)
            headings = [heading + more for heading, cell in first for more in cell.numbers]
        rows = [[each for cell in row for each in cell.numbers.values()] for row in self.rows]
        padding = [None] * (len(headings) - 2)
        rows += [[name, total.number, *padding] for name, total in self.totals.items()]
        return Sheet(headings, rows)


def counted(links: Links, name: str, *keys: object) -> Value:
    """For a figure that is not stored: the size of its own list."""
    return Value(LISTS[name].rows(links.scope, *keys).count(), links.to(name, *keys))


def histogram(
    title: str,
    meaning: str,
    headings: tuple[str, str],
    bands: Bands,
    sums: dict[str, Added],
    links: Links,
    listed: str = "",
) -> Panel:
    """`listed` names the list, if it is rows that are counted."""

    def size(added: Added, *keys: str) -> Value:
        return Value(added.size, listed and links.to(listed, *keys))

    (measured_in, things), whole = headings, Added.of(sums.values())
    if not whole.size:
        return Panel(title, meaning, headings, [])
    bars = {label: (sums.get(key, Added()), key) for key, label in bands.labels.items()}
    series = {things: [added.size for added, _ in bars.values()]}
    return Panel(
        title,
        meaning,
        headings,
        [[Value(label), size(*bar)] for label, bar in bars.items()],
        totals={things: size(whole), "Mean": Value(whole.total / whole.size / bands.unit)},
        chart=Chart(title, "bar", series, list(bars), x_title=measured_in),
    )
