"""Even it up: the handicap at which two players would each win about half of their rounds."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from games.rules.pairs import Pair
from games.rules.score import MAX_HANDICAP

ROUNDS_REMEMBERED = 18
CARDS_FOR_ONE_LEFT = 0.85
"""Handicap cards for each card that the loser had left. Fitted by bench/handicaps.py."""
MIN_CHANGE = 2
"""Luck alone often makes a difference of one."""
MIN_EVIDENCE = 8
"""The least change times rounds played. One round says little, unless it was very one-sided."""
LOPSIDED = 3
"""The winner of a lopsided match took more than this many rounds for each of the loser's."""


class Finish(NamedTuple):
    """How a round that was played out ended, by seat."""

    handicap: int
    left: Pair[int]

    @property
    def implied_handicap(self) -> float:
        """The handicap at which this round would have been close."""
        return self.handicap + CARDS_FOR_ONE_LEFT * (self.left[1] - self.left[0])

    def from_other_seat(self) -> "Finish":
        return Finish(-self.handicap, (self.left[1], self.left[0]))


def fair_handicap(rounds: Sequence[Finish]) -> int:
    """`rounds` are oldest first. Each implies a handicap, and later ones count for more."""
    recent = rounds[-ROUNDS_REMEMBERED:]
    if not recent:
        return 0
    implied = [finish.implied_handicap for finish in recent]
    mean = fmean(implied, weights=range(len(recent), 2 * len(recent)))
    return max(-MAX_HANDICAP, min(MAX_HANDICAP, round(mean)))


def instead_of(handicap: int, rounds: Sequence[Finish]) -> int | None:
    """The fair handicap, if it differs from this one by more than luck would explain."""
    fair = fair_handicap(rounds)
    change = abs(fair - handicap)
    return fair if change >= MIN_CHANGE and change * len(rounds) >= MIN_EVIDENCE else None


def after_match(score: Pair[int], handicap: int, rounds: Sequence[Finish]) -> int | None:
    """What to offer after a match with this score. It never favours the winner."""
    if max(score) <= LOPSIDED * min(score) or (fair := instead_of(handicap, rounds)) is None:
        return None
    return fair if (fair > handicap) == (score[0] > score[1]) else None
