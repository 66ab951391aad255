"""Reading children's names from a list that was typed, or copied from a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from groups.people.lists.headings import Columns, Headings
from groups.people.lists.namesakes import Name, told_apart
from lobby.errors import RefusedError
from lobby.names.spelling import tidy

MAX_LENGTH = 50_000
TITLE_ROWS = 3
"""A sheet may have so many above its headings."""

_NUMBER_OR_BULLET = re.compile(r"^(\d+[.)]\s*|\d+\s+|[-*·]\s*)")
_SEPARATOR = re.compile("[\t;\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}]")

Row = list[str]


class Reading(NamedTuple):
    names: list[str]
    """First names. Where two are the same, each has the start of any last name."""
    guessed_column: bool
    """They are from one of several columns that had no headings."""


def read(pasted: str, here: Collection[str]) -> Reading:
    """`here` are the names of the group's children. Raises `RefusedError`."""
    names, guessed_column = _names(pasted)
    return Reading(told_apart(names, here), guessed_column)


def _names(pasted: str) -> tuple[list[Name], bool]:
    headings = Headings()
    lines = [line for line in pasted.splitlines() if any(map(str.isalnum, line))]
    lines = [line for line in lines if not headings.is_total(line)]
    separator = next((each for each in "\t;" if each in pasted), ",")
    rows = [_cells(line, separator) for line in lines]
    for index, row in enumerate(rows[:-1][: TITLE_ROWS + 1]):
        if not (columns := headings.columns(row)):
            continue
        if sum(map(bool, row)) > 1:
            below = [each for each in rows[index + 1 :] if each != row]
            return _in_columns(below, _completed(columns, below)), False
        if all(len(title.split()) > 1 for title in lines[:index]):
            lines, rows = lines[index + 1 :], rows[index + 1 :]
            if separator == "," and all(len(each) == 2 and all(each) for each in rows):
                return [_name(", ".join(each)) for each in rows], False
            if all(sum(map(bool, each)) == 1 for each in rows):
                return _in_columns([each for each in rows if each != row], columns), False
            break

    kept = [
        (line, row)
        for line, row in zip(lines, rows, strict=True)
        if not all(map(headings.has, filter(None, row)))
    ]
    lines, rows = [line for line, _row in kept], [row for _line, row in kept]
    if columns := _unheaded_columns(lines, rows, separator):
        return _in_columns(rows, columns), columns.last is not None
    cells = (cell for line in lines for cell in _cells(_SEPARATOR.sub(",", line), ","))
    return [_name(cell) for cell in cells if _has_letters(cell) and not headings.has(cell)], False


def _unheaded_columns(lines: list[str], rows: list[Row], separator: str) -> Columns | None:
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
    worded = _worded(rows)
    return Columns(worded[:1], next(iter(worded[1:]), None)) if worded else None


def _worded(rows: list[Row]) -> list[int]:
    """The columns that could hold names. One of classes, such as 4B, comes last."""
    worded = [
        column
        for column in range(max(map(len, rows), default=0))
        if 2 * sum(_has_letters(_cell(row, column)) for row in rows) > len(rows)
    ]
    return sorted(worded, key=lambda column: any(map(str.isdigit, _cell(rows[0], column))))


def _completed(columns: Columns, rows: list[Row]) -> Columns:
    """Beside a column of last names, one with an unknown heading has the first names."""
    others = [each for each in _worded(rows) if each != columns.last]
    return columns._replace(first=columns.first or others[:1])


def _in_columns(rows: list[Row], columns: Columns) -> list[Name]:
    names = [
        _name(cell, _cell(row, columns.last))
        for row in rows
        if (cell := next(filter(None, (_cell(row, each) for each in columns.first)), ""))
    ]
    # Even one single word shows that they are first names, such as Mary Jane.
    words = [first.split() for first, last in names if not last]
    if columns.may_be_full and len(names) == len(words) > 1 and all(map(_is_full, words)):
        return [Name(each[0], each[-1]) for each in words]
    return names


def _is_full(words: list[str]) -> bool:
    return len(words) > 1 and _has_letters(words[-1])


def _name(cell: str, last: str = "") -> Name:
    before, comma, after = map(str.strip, _NUMBER_OR_BULLET.sub("", cell).partition(","))
    return Name(after, before) if comma and after else Name(before, last)


def _cells(line: str, separator: str) -> Row:
    """Each line by itself, so that a stray quotation mark cannot swallow the next."""
    return [*map(tidy, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))]


def _cell(row: Row, column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def _has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))
