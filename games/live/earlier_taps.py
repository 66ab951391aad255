"""Whether a seat's earlier taps are all in, wherever its socket is.

In this process, its `Player` knows. Another process is asked over the bus. It queues the question
as it would a tap, and so answers once it has committed whatever came before.
"""

from collections.abc import Callable
from typing import Protocol

from games.table.state import Table
from realtime.bus import Message
from realtime.clock import local_ms
from realtime.process import Process
from realtime.process.lease import process_of

ASK, CLEAR = "table.ask", "table.clear"
ASK_AGAIN_MS = 250
GIVE_UP_MS = 2_500
"""Longer than Redis may take over an answer before play is paused anyway."""


class LocalSeat(Protocol):
    def time_to_clear(self, stamp: int) -> float: ...


class EarlierTaps:
    def __init__(self, table_id: str, process: Process) -> None:
        self.local: dict[str, LocalSeat] = {}
        """By connection."""
        self._table_id = table_id
        self._process = process
        self._cleared = [-1, -1]
        self._asked: dict[tuple[int, int], tuple[float, float]] = {}
        """By seat and stamp: when first, and when last."""

    def time_to_clear(self, table: Table, seat: int, stamp: int) -> float:
        connection, lease = table.seats[seat].connection, table.seats[seat].lease
        if local := self.local.get(connection or ""):
            return local.time_to_clear(stamp)
        if not lease or process_of(lease) == self._process.lease.process:
            return 0
        return 0 if stamp <= self._cleared[seat] else self._ask(process_of(lease), seat, stamp)

    def forget_times(self) -> None:
        self._cleared = [-1, -1]

    def note_clear(self, seat: int, stamp: int) -> None:
        self._cleared[seat] = max(self._cleared[seat], stamp)
        self._asked = {
            key: times for key, times in self._asked.items() if key[1] > self._cleared[key[0]]
        }

    def answerer(self, question: Message) -> Callable[[object], None]:
        answer = question | {"type": CLEAR}
        return lambda _: self._process.bus.send(question["from"], answer)

    def _ask(self, process: str, seat: int, stamp: int) -> float:
        now = local_ms()
        first, last = self._asked.get((seat, stamp), (now, now - ASK_AGAIN_MS))
        if now - first >= self._process.stalls.extend(GIVE_UP_MS):
            self.note_clear(seat, stamp)
            return 0
        if now - last >= ASK_AGAIN_MS:
            last = now
            sender = self._process.lease.process
            question = {"table": self._table_id, "seat": seat, "stamp": stamp, "from": sender}
            self._process.bus.send(process, question | {"type": ASK})
        self._asked[seat, stamp] = first, last
        return last + ASK_AGAIN_MS - now
