"""One table in this process: a copy of its state, the requests that wait, and who is watching."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from math import inf
from typing import Protocol, TypeAlias

from games.live.earlier_taps import EarlierTaps
from games.live.repository import Snapshot
from games.table.commands import Command
from games.table.credit import Credit
from games.table.lockout import Lockout
from games.table.moves import Refused
from games.table.ordering import CommandQueue, Queued
from games.table.state import Table
from realtime.clock import local_ms
from realtime.process import Process

logger = logging.getLogger(__name__)

Answer: TypeAlias = Refused | Exception | None
OnAnswer: TypeAlias = Callable[[Answer], None]
Request: TypeAlias = Queued[OnAnswer]
"""It stays queued until it is answered. One with no command only waits for its turn."""


class Watcher(Protocol):
    def show(self, table: Table) -> None:
        """`table` is stored. It may be one that was shown before."""

    def show_outage(self) -> None: ...

    def drop(self) -> None:
        """This process cannot serve it. A new connection may fare better."""


class Copy(Enum):
    """How far this process's copy of the state can be trusted."""

    CURRENT = auto()
    STALE = auto()
    """The store may hold another."""
    DAMAGED = auto()
    """So is the store's. It has to be rebuilt from SQL."""


def _ignore(answer: Answer) -> None:
    pass


class LiveTable:
    def __init__(
        self,
        table_id: str,
        process: Process,
        wake: Callable[[], None],
        show_spectators: Callable[[str, Snapshot], None],
    ) -> None:
        self.id = table_id
        self.wake = wake
        """Have the loop look at this table in its next tick."""
        self.snapshot: Snapshot | None = None
        self.copy = Copy.STALE
        self.confirmed_at = 0.0
        """When the store was last known to hold `snapshot`, in local time."""
        self.failures = 0
        """Commands in a row that raised."""
        self.busy = False
        """Out of the loop, until `resume`."""
        self.saving = False
        self.queue: CommandQueue[OnAnswer] = CommandQueue()
        self.watchers: list[Watcher] = []
        self.earlier_taps = EarlierTaps(table_id, process)
        # By seat and not by socket, or reconnecting would reset them.
        self.credits = (Credit(), Credit())
        self.lockouts = (Lockout(), Lockout())
        self._process = process
        self._show_spectators = show_spectators

    @property
    def is_idle(self) -> bool:
        return not (self.watchers or self.queue or self.saving)

    def submit(self, command: Command | None, answer: OnAnswer = _ignore) -> None:
        """Apply `command` ahead of any taps. None reads the store again."""
        if command is None:
            self.mark_stale()
        self.queue.add(command, answer)
        self.wake()

    def submit_tap(self, stamp: int, seat: int, command: Command | None, answer: OnAnswer) -> None:
        """Apply `command` in the order of its stamp."""
        self.queue.add_tap(stamp, seat, command, answer)
        self.wake()

    async def apply(self, command: Command | None) -> Table:
        """As `submit`, and give the state after it."""
        done: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self.submit(command, lambda answer: None if done.done() else done.set_result(answer))
        if isinstance(answer := await done, Exception):
            raise answer
        assert self.snapshot
        return self.snapshot.table

    def catch_up(self) -> None:
        """Read the store again, then do whatever is overdue."""
        if self.copy is Copy.CURRENT or not self.queue:
            self.submit(None)

    def look_at_taps(self) -> None:
        """A pong has come, which may release a queued tap."""
        if self.queue or (self.snapshot and self.snapshot.table.seats[1].mind.plan):
            self.wake()

    def unwatch(self, watcher: Watcher) -> None:
        self.watchers.remove(watcher)
        self.wake()

    def next_request(self) -> Request | float:
        """The one that is due, or else how long until one may be."""
        if not (self.snapshot and self.copy is Copy.CURRENT and self._process.lease.held):
            return self.queue.first() or inf  # The table's time is not known.
        table = self.snapshot.table
        now = self._process.clock.now() - table.opened_at
        return self.queue.peek(table, now, partial(self.earlier_taps.time_to_clear, table))

    def answer(self, request: Request, answer: Answer) -> None:
        self.queue.remove(request)
        try:
            (request.sender or _ignore)(answer)
        except Exception:
            logger.exception("An answer at table %s could not be given.", self.id)

    def resume(self) -> None:
        self.busy = False
        self.wake()

    def mark_stale(self) -> None:
        if self.copy is Copy.CURRENT:
            self.copy = Copy.STALE

    def note_commit(self, snapshot: Snapshot) -> None:
        self.failures, self.confirmed_at = 0, local_ms()
        self.show_if_newer(snapshot)

    def show_if_newer(self, snapshot: Snapshot) -> None:
        if self.snapshot is None or snapshot.table.version > self.snapshot.table.version:
            self.show(snapshot)

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.tell_watchers(lambda watcher: watcher.show(snapshot.table))
        self._show_spectators(self.id, snapshot)

    def tell_watchers(self, tell: Callable[[Watcher], None]) -> None:
        for watcher in tuple(self.watchers):
            try:
                tell(watcher)
            except Exception:
                logger.exception("A watcher of table %s failed, and is dropped.", self.id)
                with contextlib.suppress(Exception):
                    watcher.drop()
