"""The house rules, as one value. Nothing else decides which card goes on which."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from games.rules.cards import DECK, JOKER, JOKERS, RANKS, Card, fits

Length: TypeAlias = Literal[1, 3, 6]
LENGTHS: tuple[Length, ...] = get_args(Length)
MIDDLE_CARDS = 12
"""Two centre cards and two side piles of five."""


class Ruleset(Struct, frozen=True):
    rounds: Length = 6
    same_rank: bool = False
    """Doubles: a card also goes on its own rank."""
    jokers: bool = False
    """Two more cards, which go on anything, and on which anything goes."""

    @property
    def rounds_to_win(self) -> int:
        return self.rounds // 2 + 1

    @property
    def deck(self) -> tuple[Card, ...]:
        return DECK + JOKERS if self.jokers else DECK

    @property
    def share(self) -> int:
        """How many cards each player is dealt."""
        return (len(self.deck) - MIDDLE_CARDS) // 2

    def goes_on(self, card: Card) -> str:
        """The ranks that `card` can be played on."""
        return _goes_on(card[0], self.same_rank, self.jokers)

    def fits(self, card: Card, top: Card) -> bool:
        return top[0] in _goes_on(card[0], self.same_rank, self.jokers)

    def any_fits(self, hand: Iterable[Card | None], top: Card) -> bool:
        ranks = _goes_on(top[0], self.same_rank, self.jokers)  # Fitting works both ways.
        return any([card[0] in ranks for card in hand if card])  # noqa: C419


STANDARD = Ruleset()


@cache
def _goes_on(rank: str, same_rank: bool, jokers: bool) -> str:
    tops = [top for top in RANKS if rank == JOKER or fits(rank, top) or (same_rank and rank == top)]
    return "".join(tops) + (JOKER if jokers else "")
