"""A round played alone against the clock, with cards that a secret seed decides."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import count

from games.rules.cards import DECK, Card
from games.rules.log import Asked, Played, RoundLog
from games.rules.round import Cards, Shuffle

SHARES = (20, 0)
FLIP_PENALTY_MS = 2_000


def deck(seed: str) -> Cards:
    return _ordered(DECK, seed, "deal")


def shuffler(seed: str, flips: int) -> Shuffle:
    """For the next flip. It depends only on these, so the same play meets the same cards."""
    numbers = count()
    return lambda cards: _ordered(cards, seed, f"{flips}.{next(numbers)}")


def splits(log: RoundLog, kind: type[Played | Asked] = Played) -> list[int]:
    """The time, with penalties so far, at which each card was tapped, or each flip landed."""
    found, latest, penalty = [], 0, 0
    for entry in log.entries:
        if isinstance(entry, Asked):
            penalty += FLIP_PENALTY_MS
        elif isinstance(entry, Played):
            latest = max(latest, entry.stamp)
        if isinstance(entry, kind):
            found.append((latest if kind is Played else entry.at) + penalty)
    return found


def _ordered(cards: Sequence[Card], seed: str, occasion: str) -> Cards:
    """Sorted by a keyed hash, so that the cards seen so far reveal nothing about the rest."""
    key = seed.encode()
    return tuple(
        sorted(cards, key=lambda card: blake2b(f"{occasion} {card}".encode(), key=key).digest())
    )
