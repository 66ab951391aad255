"""The words of a class's spreadsheet that are nobody's name."""

import re
from collections.abc import Callable
from typing import NamedTuple

from django.utils.translation import pgettext

from lobby.names import rules
from lobby.names.spelling import plain


class Columns(NamedTuple):
    first: list[int]
    """A row's first name is in the earliest of these that is filled in."""
    last: int | None
    may_be_full: bool = False


class Headings:
    """In all the site's languages, since a sheet need not be in its reader's."""

    def __init__(self) -> None:
        self._preferred, self._first = _known(_preferred_words), _known(_first_name_words)
        self._last, self._full = _known(_last_name_words), _known(_name_words)
        self._children, self._adults = _known(_child_words), _known(_adult_words)
        self._totals = _known(_total_words)

    def has(self, cell: str) -> bool:
        return self.columns([cell]) is not None

    def is_total(self, line: str) -> bool:
        first_word = re.findall(r"[^\W\d]+", line)[:1]
        return _has_digit(line) and not self._totals.isdisjoint(map(_letters, first_word))

    def columns(self, row: list[str]) -> Columns | None:
        """Beside a Vorname, a Name is the last name."""
        cells = dict(enumerate(map(self._essence, row)))
        last, full = (
            [index for index, cell in cells.items() if cell in words]
            for words in (self._last, self._full | self._children)
        )
        rest = {index: cell for index, cell in cells.items() if index not in last + full}
        preferred, first = (
            [index for index, cell in rest.items() if any(word in cell for word in words)]
            for words in (self._preferred, self._first)  # As in "Legal first name".
        )
        first += [index for index, cell in rest.items() if cell == "first"]
        if first:
            return Columns(preferred + first, next(iter(last + full), None))
        if preferred or full or last:
            return Columns(preferred + full[:1], next(iter(last), None), may_be_full=not preferred)
        return None

    def _essence(self, cell: str) -> str:
        """So "Student Last" is "last". "Parent first name" and "Player 2" are nothing."""
        words = [*map(_letters, re.split(r"[\s_/]+|['’]s\b|['’]", cell))]  # noqa: RUF001
        if _has_digit(cell) or not self._adults.isdisjoint(words):
            return ""
        return "".join(word for word in words if word not in self._children) or "".join(words)


def _known(words: Callable[[], str]) -> set[str]:
    return {_letters(word) for word in rules.in_every_language(lambda: words().split(","))}


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _letters(cell: str) -> str:
    return "".join(filter(str.isalpha, plain(cell)))


def _preferred_words() -> str:
    # Translators: Headings of a spreadsheet's column, with commas between. List all you need.
    return pgettext("headings", "preferred name, known as, nickname")


def _first_name_words() -> str:
    # Translators: Headings of a spreadsheet's column, with commas between. List all you need.
    return pgettext("headings", "first name, given name, forename, christian name")


def _last_name_words() -> str:
    # Translators: Headings of a spreadsheet's column, with commas between. List all you need.
    return pgettext("headings", "last name, last, surname, family name")


def _name_words() -> str:
    # Translators: Headings of a spreadsheet's column, with commas between. List all you need.
    return pgettext("headings", "name, names, full name")


def _child_words() -> str:
    return pgettext(
        "headings",
        # Translators: Single words for those on a class's list, with commas between.
        "student, students, pupil, pupils, learner, learners, child, children, player, players",
    )


def _adult_words() -> str:
    # Translators: Single words that mark a column as not about the child, with commas between.
    return pgettext("headings", "parent, parents, guardian, carer, mother, father, teacher")


def _total_words() -> str:
    # Translators: Single words that begin a spreadsheet's last row, with commas between.
    return pgettext("headings", "total, totals, average, count")
