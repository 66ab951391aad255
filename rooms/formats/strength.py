"""Even it up, for two who have not met: from how each has done against others in the room."""

from typing import NamedTuple

from games.rules.handicap import MIN_CHANGE, Finish
from games.rules.pairs import Pair
from games.rules.score import MAX_HANDICAP

FIRST_STEP = 3
LAST_STEP = 8
"""A round moves a strength by a third of the prediction's error at first, later an eighth."""


class Strength(NamedTuple):
    cards: float = 0
    """The head start that this player could give to an average one."""
    rounds: int = 0


def after_round(first: Strength, second: Strength, finish: Finish) -> Pair[Strength]:
    surprise = finish.implied_handicap - (first.cards - second.cards)
    return _moved(first, surprise), _moved(second, -surprise)


def handicap(first: Strength, second: Strength) -> int:
    cards = max(-MAX_HANDICAP, min(MAX_HANDICAP, round(first.cards - second.cards)))
    return cards if abs(cards) >= MIN_CHANGE else 0


def _moved(strength: Strength, surprise: float) -> Strength:
    step = min(FIRST_STEP + strength.rounds, LAST_STEP)
    return Strength(strength.cards + surprise / step, strength.rounds + 1)
