"""Cards, and the one rule about which goes on which."""

from typing import TypeAlias

Card: TypeAlias = str
"""Rank then suit, such as `TD`."""

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

_NEIGHBOURS = {
    rank: (RANKS[place - 1], RANKS[(place + 1) % len(RANKS)]) for place, rank in enumerate(RANKS)
}


def fits(card: Card, top: Card) -> bool:
    """Whether `card` is one rank above or below `top`. Ace and king are neighbours."""
    return card[0] in _NEIGHBOURS[top[0]]
