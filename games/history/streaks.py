"""Runs in a list of results: won, lost or drawn (None), oldest first. A draw ends a run."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple


class Streak(NamedTuple):
    won: bool | None
    matches: int


def latest_streak(results: Sequence[bool | None]) -> Streak:
    won, run = next(groupby(reversed(results)), (None, ()))
    return Streak(won, len(list(run)))


def best_streak(results: Sequence[bool | None], *, won: bool) -> int:
    return max((len(list(run)) for result, run in groupby(results) if result is won), default=0)
