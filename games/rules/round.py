"""One round of Speed as a value: each move returns a new round, or the reason why not.

The last card of a centre pile is its top. Draw piles and side piles are drawn from the front.
"""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from games.rules.cards import Card
from games.rules.pairs import BOTH, Pair, put
from games.rules.ruleset import STANDARD, Ruleset

HAND_SIZE = 5
SIDE_SIZE = 5
EVEN_SHARES = (20, 20)

Cards: TypeAlias = tuple[Card, ...]
Hand: TypeAlias = tuple[Card | None, ...]
Shuffle: TypeAlias = Callable[[Sequence[Card]], Cards]


class Refusal(StrEnum):
    BEATEN = "beaten"
    DOES_NOT_FIT = "does_not_fit"
    NOT_IN_HAND = "not_in_hand"
    NOT_PLAYING = "not_playing"
    UNAVAILABLE = "unavailable"
    LOCKED = "locked"


class Round(Struct, frozen=True, array_like=True, gc=False):
    hands: Pair[Hand]
    draws: Pair[Cards]
    piles: Pair[Cards]
    sides: Pair[Cards]
    asked: Pair[bool] = (False, False)
    flips: int = 0
    rules: Ruleset = STANDARD
    solo: bool = False
    """Seat 1 is empty, and the cards that it would have are in the side piles."""

    @property
    def tops(self) -> Pair[Card]:
        return self.piles[0][-1], self.piles[1][-1]

    @property
    def left(self) -> Pair[int]:
        """Each seat's hand plus draw pile."""
        return (
            HAND_SIZE - self.hands[0].count(None) + len(self.draws[0]),
            HAND_SIZE - self.hands[1].count(None) + len(self.draws[1]),
        )

    @property
    def winner(self) -> int | None:
        left = self.left
        return left.index(0) if left[0] == 0 or (left[1] == 0 and not self.solo) else None


def deal(deck: Cards, shares: Pair[int] = EVEN_SHARES, rules: Ruleset = STANDARD) -> Round:
    """Lay out `deck` in order: seat 0's cards, seat 1's, the centre cards, the side piles."""
    first, second, middle = deck[: shares[0]], deck[shares[0] : sum(shares)], deck[sum(shares) :]
    halfway = 1 + len(middle) // 2
    return Round(
        hands=(first[:HAND_SIZE], second[:HAND_SIZE] or (None,) * HAND_SIZE),
        draws=(first[HAND_SIZE:], second[HAND_SIZE:]),
        piles=(middle[:1], middle[1:2]),
        sides=(middle[2:halfway], middle[halfway:]),
        rules=rules,
        solo=not second,
    )


def play(round_: Round, seat: int, card: Card, pile: int, on: Card) -> Round | Refusal:
    """Play `card` on `pile`, where the player saw `on` as the top card."""
    hand, draw = round_.hands[seat], round_.draws[seat]
    if round_.winner is not None:
        return Refusal.NOT_PLAYING
    if card not in hand:
        return Refusal.NOT_IN_HAND
    if round_.piles[pile][-1] != on:
        return Refusal.BEATEN
    if not round_.rules.fits(card, on):
        return Refusal.DOES_NOT_FIT
    place = hand.index(card)
    refilled = (*hand[:place], draw[0] if draw else None, *hand[place + 1 :])
    return replace(
        round_,
        hands=put(round_.hands, seat, refilled),
        draws=put(round_.draws, seat, draw[1:]),
        piles=put(round_.piles, pile, (*round_.piles[pile], card)),
        asked=put(round_.asked, seat, False),
    )


def ask(round_: Round, seat: int, shuffle: Shuffle) -> Round:
    """Ask for a flip. The second request makes it happen, or the only one when playing alone."""
    asked = put(round_.asked, seat, True)
    return _flip(round_, shuffle) if all(asked) or round_.solo else replace(round_, asked=asked)


def moves(
    hand: Hand, tops: Sequence[Card | None], rules: Ruleset = STANDARD
) -> list[tuple[Card, int]]:
    """Every card in `hand` that plays, with its pile."""
    return [
        (card, pile)
        for pile, top in enumerate(tops)
        for card in hand
        if card and top and rules.fits(card, top)
    ]


def is_dead(round_: Round) -> bool:
    """Whether no flip could ever help: no card in either hand fits any card in the middle."""
    middle = [card for cards in (*round_.piles, *round_.sides) for card in cards]
    held = [card for hand in round_.hands for card in hand if card]
    return not any(round_.rules.fits(card, top) for card in held for top in middle)


def _flip(round_: Round, shuffle: Shuffle) -> Round:
    # This terminates, since some card that a player owns always fits one in the middle: a joker
    # fits anything, and otherwise the ring of ranks is split between players and middle somewhere.
    while is_dead(round_):
        for seat in BOTH[: 1 if round_.solo else 2]:
            round_ = _draw_again(round_, seat, shuffle)
    if not all(round_.sides):
        round_ = _rebuild_sides(round_, shuffle)
    piles, sides = round_.piles, round_.sides
    return replace(
        round_,
        piles=((*piles[0], sides[0][0]), (*piles[1], sides[1][0])),
        sides=(sides[0][1:], sides[1][1:]),
        asked=(False, False),
        flips=round_.flips + 1,
    )


def _rebuild_sides(round_: Round, shuffle: Shuffle) -> Round:
    piles, sides = round_.piles, round_.sides
    cards = shuffle((*piles[0][:-1], *piles[1][:-1], *sides[0], *sides[1]))
    half = (len(cards) + 1) // 2
    return replace(round_, piles=(piles[0][-1:], piles[1][-1:]), sides=(cards[:half], cards[half:]))


def _draw_again(round_: Round, seat: int, shuffle: Shuffle) -> Round:
    held = [card for card in round_.hands[seat] if card]
    cards = shuffle((*held, *round_.draws[seat]))
    drawn = iter(cards)
    hand = tuple(next(drawn) if card else None for card in round_.hands[seat])
    return replace(
        round_, hands=put(round_.hands, seat, hand), draws=put(round_.draws, seat, tuple(drawn))
    )
