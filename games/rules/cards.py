"""Cards, and which are neighbours."""

from typing import TypeAlias

Card: TypeAlias = str
"""Rank then suit, such as `TD`. The jokers are `XR` and `XB`."""

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
JOKER = "X"
JOKERS: tuple[Card, ...] = (JOKER + "R", JOKER + "B")

_NEIGHBOURS = {
    rank: (RANKS[place - 1], RANKS[(place + 1) % len(RANKS)]) for place, rank in enumerate(RANKS)
}


def fits(card: Card, top: Card) -> bool:
    """Whether `card` is one rank above or below `top`. Ace and king are neighbours."""
    return card[0] in _NEIGHBOURS.get(top[0], ())
