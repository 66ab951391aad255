"""What every benchmark prints: progress on standard error, Markdown tables on standard output."""

import sys
from collections.abc import Iterable, Sequence


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (headings, *rows)]
    lines.insert(1, "|" + "---|" * len(headings))
    print("\n".join(lines), end="\n\n", flush=True)
