"""The fewest flips in which a time trial can be cleared, by someone who knows every card."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from games.rules import round as rules
from games.rules import time_trial
from games.rules.cards import Card
from games.rules.log import LOG_FORMAT, Asked, Entry, Played, RoundLog, ask_and_record
from games.rules.round import Cards, Round

MAX_POSITIONS = 30_000
"""Between one flip and the next."""
STEP_MS = 1_200
"""Between moves in the solution's replay."""


class Par(NamedTuple):
    flips: int
    is_proven: bool
    """If not, the search was cut short, and this is the best that it found."""
    log: RoundLog


class _Position(NamedTuple):
    cards: Round
    before: "_Position | None" = None
    played: tuple[Card, int] | None = None
    shuffles: tuple[Cards, ...] = ()


def solve(seed: str) -> Par:
    """Tries every way to play before each flip, those with the fewest cards left first."""
    deck = time_trial.deck(seed)
    starts, is_proven = [_Position(rules.deal(deck, time_trial.SHARES))], True
    while True:
        before_flip: dict[Hashable, _Position] = {}
        for count, position in enumerate(_reachable(starts)):
            if position.cards.winner is not None:
                return Par(position.cards.flips, is_proven, _log(deck, position))
            before_flip.setdefault(_after_a_flip(position.cards), position)
            if count >= MAX_POSITIONS:
                is_proven = False
                break
        starts = sorted((_flipped(each, seed) for each in before_flip.values()), key=_cards_left)


def _reachable(starts: Sequence[_Position]) -> Iterator[_Position]:
    """Depth first, so that even a short search gets rid of some cards."""
    seen: set[Hashable] = set()
    waiting = list(reversed(starts))
    while waiting:
        yield (position := waiting.pop())
        cards = position.cards
        for card, pile in rules.moves(cards.hands[0], cards.tops):
            after = rules.play(cards, 0, card, pile, cards.tops[pile])
            assert isinstance(after, Round)
            if (key := (_owned(after), after.tops, after.sides)) not in seen:
                seen.add(key)
                waiting.append(_Position(after, position, (card, pile)))


def _owned(cards: Round) -> Hashable:
    return frozenset(cards.hands[0]), cards.draws[0]


def _after_a_flip(cards: Round) -> Hashable:
    """All that still matters once the tops are covered. A reshuffle leaves the tops out."""
    return _owned(cards), cards.sides, None if all(cards.sides) else cards.tops


def _flipped(position: _Position, seed: str) -> _Position:
    shuffle = time_trial.shuffler(seed, position.cards.flips)
    cards, shuffles = ask_and_record(position.cards, 0, shuffle)
    return _Position(cards, position, None, shuffles)


def _cards_left(position: _Position) -> int:
    return position.cards.left[0]


def _log(deck: Cards, position: _Position) -> RoundLog:
    line = []
    while position.before:
        line.append(position)
        position = position.before
    entries: list[Entry] = []
    for step in reversed(line):
        at = STEP_MS * (len(entries) + 1)
        entries.append(
            Played(at, 0, *step.played, at) if step.played else Asked(at, 0, step.shuffles)
        )
    return RoundLog(LOG_FORMAT, deck, time_trial.SHARES, tuple(entries))
