"""The order of a table's commands. A tap is held until no earlier one can still arrive."""

import itertools
import math
from bisect import insort
from collections import deque
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from games.rules.pairs import BOTH, other
from games.rules.round import HAND_SIZE, moves
from games.table.commands import Command, Flip, Play, Tick
from games.table.machine import next_deadline
from games.table.state import Phase, Table

T = TypeVar("T")

TimeToClear = Callable[[int, int], float]
"""Of a seat and a stamp: 0 if that seat's earlier taps are all in, else when to look again."""


def is_contested(table: Table, seat: int, command: Command | None) -> bool:
    """Whether an earlier tap from the other seat could change what `command` does."""
    if table.phase is not Phase.PLAYING or table.deal is None:
        return False
    cards, opponent = table.deal.cards, other(seat)
    hand, rules = cards.hands[opponent], cards.rules
    match command:
        case Play(on=on):
            # Besides the same top: a flip that covers it, and a last card on the other pile.
            return (
                cards.asked[seat]
                or rules.any_fits(hand, on)
                or (max(cards.left) <= HAND_SIZE and bool(moves(hand, cards.tops, rules)))
            )
        case Flip():
            return cards.asked[opponent] and bool(moves(hand, cards.tops, rules))
        case _:
            return True


class Queued(NamedTuple, Generic[T]):
    stamp: int
    seat: int
    number: int
    command: Command | None
    sender: T | None
    """Whatever the caller needs to answer it. None for the table's own `Tick`."""


class CommandQueue(Generic[T]):
    def __init__(self) -> None:
        self._untimed: deque[Queued[T]] = deque()
        self._taps: list[Queued[T]] = []
        self._numbers = itertools.count()

    def __bool__(self) -> bool:
        return bool(self._taps or self._untimed)

    def add(self, command: Command | None, sender: T) -> None:
        """Ahead of every tap."""
        self._untimed.append(Queued(0, 0, next(self._numbers), command, sender))

    def add_tap(self, stamp: int, seat: int, command: Command | None, sender: T) -> None:
        insort(self._taps, Queued(stamp, seat, next(self._numbers), command, sender))

    def first(self) -> Queued[T] | None:
        return next(iter(self._untimed or self._taps), None)

    def peek(self, table: Table, now: float, time_to_clear: TimeToClear) -> Queued[T] | float:
        """The one that is due, or else how long until one may be. Bots take their turn here too."""
        if self._untimed:
            return self._untimed[0]
        deadline = next_deadline(table)
        tick_in = math.inf if deadline is None else deadline - now
        taps = self._taps
        for seat in BOTH:
            if (plan := table.seats[seat].mind.plan) and plan.stamp + table.window == deadline:
                taps = sorted([*taps, Queued[T](plan.stamp, seat, -1, plan.command, None)])
                tick_in = math.inf
        if tick_in <= 0 and not (taps and taps[0].stamp + table.window - now <= tick_in):
            return Queued(0, 0, -1, Tick(), None)

        if not taps:
            return tick_in
        # The other seat is asked about every tap at once, so that a run waits only once.
        waits = [self._time_to_clear(table, tap, now, time_to_clear) for tap in taps]
        first, due_in = taps[0], taps[0].stamp + table.window - now
        if due_in <= 0 and not waits[0]:
            return first if first.sender is not None else first._replace(command=Tick())
        return min([wait for wait in (*waits, due_in, tick_in, math.inf) if wait > 0])

    def remove(self, queued: Queued[T]) -> None:
        if self._untimed and self._untimed[0] is queued:
            self._untimed.popleft()
        elif queued.sender is not None:
            self._taps.remove(queued)

    def _time_to_clear(
        self, table: Table, tap: Queued[T], now: float, time_to_clear: TimeToClear
    ) -> float:
        opponent = other(tap.seat)
        if not table.seats[opponent].is_person or not is_contested(table, tap.seat, tap.command):
            return 0
        return tap.stamp - now if tap.stamp > now else time_to_clear(opponent, tap.stamp)
