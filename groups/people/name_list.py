"""Reading children's names from a list that was typed, or copied from a spreadsheet."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from lobby.errors import RefusedError
from lobby.names import rules
from lobby.names.spelling import plain, tidy

MAX_LENGTH = 50_000
TITLE_ROWS = 3
"""A sheet may have so many above its headings."""

_NUMBER_OR_BULLET = re.compile(r"^(\d+[.)]\s*|\d+\s+|[-*·]\s*)")
_SEPARATOR = re.compile("[\t;\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}]")

Row = list[str]


class Name(NamedTuple):
    first: str
    last: str = ""


class Reading(NamedTuple):
    names: list[str]
    """First names. Where two are the same, each has the initial of any last name."""
    guessed_column: bool
    """They are from one of several columns that had no headings."""


def read(pasted: str) -> Reading:
    """Raises `RefusedError`."""
    headings = _Headings()
    lines = [line for line in pasted.splitlines() if any(map(str.isalnum, line))]
    separator = next((each for each in "\t;" if each in pasted), ",")
    rows = [_cells(line, separator) for line in lines]
    for index, row in enumerate(rows[:-1][: TITLE_ROWS + 1]):
        if sum(map(bool, row)) > 1 and (columns := headings.columns(row)):
            below = [each for each in rows[index + 1 :] if each != row]
            return Reading(_told_apart(_in_columns(below, *columns)), False)

    kept = [
        (line, row)
        for line, row in zip(lines, rows, strict=True)
        if not all(map(headings.has, filter(None, row)))
    ]
    lines, rows = [line for line, _row in kept], [row for _line, row in kept]
    if columns := _unheaded_columns(lines, rows, separator):
        return Reading(_told_apart(_in_columns(rows, *columns)), columns[1] is not None)
    cells = (cell for line in lines for cell in _cells(_SEPARATOR.sub(",", line), ","))
    names = [_name(cell) for cell in cells if _has_letters(cell) and not headings.has(cell)]
    return Reading(_told_apart(names), False)


class _Headings:
    """In all the site's languages, since a sheet need not be in its reader's."""

    def __init__(self) -> None:
        self._first, self._last, self._either = (
            {_letters(word) for word in rules.in_every_language(words)}
            for words in (_first_name_words, _last_name_words, _name_words)
        )

    def has(self, cell: str) -> bool:
        return self._is_first(cell) or _letters(cell) in self._either | self._last

    def columns(self, row: Row) -> tuple[int, int | None] | None:
        """Those of the first and last names. Beside a Vorname, a Name is the last name."""
        found = [index for index, cell in enumerate(row) if self.has(cell)]
        found.sort(key=lambda i: (not self._is_first(row[i]), _letters(row[i]) in self._last))
        return (found[0], found[1] if found[1:] else None) if found else None

    def _is_first(self, cell: str) -> bool:
        return any(word in _letters(cell) for word in self._first)  # As in "Legal first name".


def _first_name_words() -> list[str]:
    # Translators: Headings of a spreadsheet's column, with commas between. List all you need.
    words = pgettext("headings", "first name, given name, forename, preferred name, nickname")
    return words.split(",")


def _last_name_words() -> list[str]:
    # Translators: Headings of a spreadsheet's column, with commas between. List all you need.
    return pgettext("headings", "last name, last, surname, family name").split(",")


def _name_words() -> list[str]:
    words = pgettext(
        "headings",
        # Translators: Headings of a column of names, with commas between. List all you need.
        "name, names, first, full name, student, students, student name, pupil, pupils, "
        "pupil name, child, children, child name, child's name, player, players",
    )
    return words.split(",")


def _unheaded_columns(
    lines: list[str], rows: list[Row], separator: str
) -> tuple[int, int | None] | None:
    """None if it is no table, but a list with several names on a line."""
    width, alike = next(iter(Counter(map(len, rows)).most_common()), (0, 0))
    if width < 2 or alike < max(2, 0.75 * len(rows)):
        return None
    if separator != "\t" and all(f"{separator} " in line for line in lines):  # Typed by hand.
        if len(rows) > 2 and all(sum(map(_has_letters, row)) == 2 for row in rows):
            raise RefusedError(
                _(
                    "Each line has two names, which could be one child or two. Put one child on "
                    "each line, or add a first line such as “Last name, First name”."
                )
            )
        return None
    worded = [
        column
        for column in range(width)
        if 2 * sum(_has_letters(_cell(row, column)) for row in rows) > len(rows)
    ]
    # A column of classes, such as 4B, is nobody's name.
    worded.sort(key=lambda column: any(map(str.isdigit, _cell(rows[0], column))))
    return (worded[0], worded[1] if worded[1:] else None) if worded else None


def _in_columns(rows: list[Row], first: int, last: int | None) -> list[Name]:
    return [_name(_cell(row, first), _cell(row, last)) for row in rows if _cell(row, first)]


def _name(cell: str, last: str = "") -> Name:
    before, comma, after = map(str.strip, _NUMBER_OR_BULLET.sub("", cell).partition(","))
    return Name(after, before) if comma and after else Name(before, last)


def _told_apart(names: list[Name]) -> list[str]:
    counts = Counter(plain(name.first) for name in names)
    return [
        f"{first} {last[0].upper()}" if last[:1].isalpha() and counts[plain(first)] > 1 else first
        for first, last in names
    ]


def _cells(line: str, separator: str) -> Row:
    """Each line by itself, so that a stray quotation mark cannot swallow the next."""
    return [*map(tidy, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))]


def _cell(row: Row, column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def _has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _letters(cell: str) -> str:
    return "".join(filter(str.isalpha, plain(cell)))
