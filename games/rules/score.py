"""When a match is over, and who has won it."""

from collections.abc import Iterable

from msgspec import Struct

from games.rules.pairs import Pair
from games.rules.ruleset import STANDARD, Ruleset

ROUNDS_IN_A_MATCH = STANDARD.rounds
MAX_HANDICAP = 12


class Options(Struct, frozen=True, array_like=True):
    all_six: bool = False
    """Play all six rounds, whatever the score."""
    decider: bool = False
    """Play a seventh round at 3-3."""
    handicap: int = 0
    """Cards moved from seat 1's draw pile to seat 0's; the other way when negative."""
    rules: Ruleset = STANDARD

    @property
    def shares(self) -> Pair[int]:
        return self.rules.share + self.handicap, self.rules.share - self.handicap

    @property
    def is_rated(self) -> bool:
        return self.rules == STANDARD and not self.handicap


def tally(winners: Iterable[int | None]) -> Pair[int]:
    """Wins by seat."""
    seats = list(winners)
    return seats.count(0), seats.count(1)


def is_over(score: Pair[int], options: Options) -> bool:
    if sum(score) < options.rules.rounds:
        return max(score) >= options.rules.rounds_to_win and not options.all_six
    return score[0] != score[1] or not options.decider


def leader(score: Pair[int]) -> int | None:
    return None if score[0] == score[1] else score.index(max(score))
