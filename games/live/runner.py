"""One table in this process: its commands in order of due time, one commit each.

No process owns a table. This is a cache and a queue; the store's compare-and-set decides.
"""

import asyncio
import contextlib
import heapq
import itertools
import logging
from collections.abc import Callable
from math import ceil, inf
from random import SystemRandom
from typing import NamedTuple, Protocol, TypeAlias

from games import events, records
from games.live.codec import NewerStateError
from games.live.repository import NoSuchTableError, Repository, Snapshot
from games.table.commands import Command, Lost, Saved, Tick
from games.table.machine import next_deadline, step
from games.table.moves import Refused
from games.table.results import MatchEnded
from games.table.state import Table
from realtime import db, metrics
from realtime.errors import UnavailableError
from realtime.lease import process_of
from realtime.process import Process

logger = logging.getLogger(__name__)

TABLE_STATE = "table.state"
SAVE_RETRY_S = 1
MAX_FAILURES = 3
"""When this many commands in a row have raised, it is the state that is at fault."""
NEAR_MS = 30_000
"""A deadline further off than this gets no timer. The sweep will find it."""

Answer: TypeAlias = Refused | Exception | None
_rng = SystemRandom()
_arrivals = itertools.count()


class Watcher(Protocol):
    def show(self, table: Table) -> None:
        """`table` is stored. It may be one that was shown before."""

    def show_outage(self) -> None: ...

    def drop(self) -> None:
        """This process cannot serve it. A new connection may fare better."""


class _Pending(NamedTuple):
    due: float
    arrival: int
    command: Command | None
    """None only catches up with the store."""
    answer: Callable[[Answer], None] | None


class TableRunner:
    def __init__(
        self,
        table_id: str,
        process: Process,
        repository: Repository,
        on_idle: Callable[[str], None],
    ) -> None:
        self.id = table_id
        self.snapshot: Snapshot | None = None
        self.watchers: list[Watcher] = []
        self._process = process
        self._repository = repository
        self._on_idle = on_idle
        self._queue: list[_Pending] = []
        self._timer: asyncio.TimerHandle | None = None
        self.stale = True
        self._damaged = False
        self._failures = 0
        self._catching_up = False
        self.working = False
        self.saving = False

    def submit(
        self,
        command: Command | None,
        due: float = 0,
        answer: Callable[[Answer], None] | None = None,
    ) -> None:
        """Apply `command` at the store's time `due`, or now."""
        pending = _Pending(due or self._process.clock.now(), next(_arrivals), command, answer)
        heapq.heappush(self._queue, pending)
        self._schedule()

    async def apply(self, command: Command | None) -> Table:
        """Apply `command` now, and give the state after it."""
        done: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self.submit(command, answer=lambda answer: None if done.done() else done.set_result(answer))
        if isinstance(answer := await done, Exception):
            raise answer
        assert self.snapshot
        return self.snapshot.table

    def catch_up(self) -> None:
        """Read the store again, then do whatever is overdue."""
        if not self._catching_up:
            self._catching_up = True
            self.submit(None)

    def unwatch(self, watcher: Watcher) -> None:
        self.watchers.remove(watcher)
        self._schedule()

    def receive(self, snapshot: Snapshot) -> None:
        """Take in a commit, unless a later one is already known."""
        if self.snapshot is None or snapshot.table.version > self.snapshot.table.version:
            self._adopt(snapshot)
            self._schedule()

    def show_outage(self) -> None:
        self._tell_watchers(lambda watcher: watcher.show_outage())

    def stop(self) -> None:
        self.working = True  # Nothing is ever scheduled again.
        if self._timer:
            self._timer.cancel()

    def _rebuild(self) -> None:
        """Rebuild from SQL. If that fails too, the sweep tries again."""
        if not self._damaged:
            self.stale = self._damaged = True
            self.catch_up()

    def _adopt(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._tell_watchers(lambda watcher: watcher.show(snapshot.table))

    def _tell_watchers(self, tell: Callable[[Watcher], None]) -> None:
        for watcher in tuple(self.watchers):
            try:
                tell(watcher)
            except Exception:
                logger.exception("A watcher of table %s failed, and is dropped.", self.id)
                with contextlib.suppress(Exception):
                    watcher.drop()

    def _deadline(self) -> float:
        if self.snapshot is None or self.stale or not self._process.lease.held:
            return inf
        deadline = next_deadline(self.snapshot.table)
        return inf if deadline is None else self.snapshot.table.opened_at + deadline

    def _schedule(self) -> None:
        if self.working:
            return
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if not (self.watchers or self._queue or self.saving):
            self._on_idle(self.id)
            return
        wait = (
            min(self._deadline(), self._queue[0].due if self._queue else inf)
            - self._process.clock.now()
        )
        if wait <= 0:
            self.working = True
            self._process.jobs.start(self._work())
        elif wait < NEAR_MS:
            # uvloop rounds to whole milliseconds, and would spin through the last half of one.
            self._timer = asyncio.get_running_loop().call_later(ceil(wait) / 1000, self._schedule)

    def _next_pending(self) -> _Pending | None:
        """The earliest thing that is due. A bot's tap takes its place among the people's."""
        now, deadline = self._process.clock.now(), self._deadline()
        if self._queue and self._queue[0].due <= min(now, deadline):
            return heapq.heappop(self._queue)
        return _Pending(deadline, 0, Tick(), None) if deadline <= now else None

    async def _work(self) -> None:
        while pending := self._next_pending():
            answer: Answer
            try:
                answer = await self._run(pending.command)
            except Exception as error:
                # A write may have gone through all the same, so the cache is in doubt.
                self.stale, answer = True, error
                self._failed(error)
            try:
                if pending.answer:
                    pending.answer(answer)
            except Exception:
                logger.exception("An answer at table %s could not be given.", self.id)
        self.working = False
        self._schedule()

    def _failed(self, error: Exception) -> None:
        if isinstance(error, NewerStateError):
            metrics.count("tables_left_to_a_newer_version")
            self._tell_watchers(lambda watcher: watcher.drop())
        elif not isinstance(error, UnavailableError | NoSuchTableError):
            logger.error("A command failed at table %s.", self.id, exc_info=error)
            self._failures += 1
            if self._failures >= MAX_FAILURES:
                logger.warning("Table %s is rebuilt.", self.id)
                self._rebuild()

    async def _run(self, command: Command | None) -> Refused | None:
        lease = self._process.lease
        if command is None:
            self._catching_up, self.stale = False, True
        if not lease.held:
            raise UnavailableError("Redis did not answer.")
        while True:
            before = await self._reload() if self.stale or not self.snapshot else self.snapshot
            # Seats that the server has failed go first, so that no play is made behind their backs.
            lapsed = lease.in_doubt(before.table.leases) and await lease.lapsed(before.table.leases)
            now = int(self._process.clock.now()) - before.table.opened_at
            table, refused = before.table, None
            if lapsed:
                table = step(table, Lost(lapsed), now, _rng).table
            if command:
                table, refused = step(table, command, now, _rng)
            if table is before.table or await self._commit(before, table):
                self._save_records()
                return refused
            self.stale = True

    async def _reload(self) -> Snapshot:
        known = self.snapshot
        last_seen = known.table if known else None
        loaded = await self._repository.load(self.id, last_seen, distrust=self._damaged)
        if self._damaged:
            self._failures = 0
        self.stale = self._damaged = False
        if self.snapshot is known:
            self._adopt(loaded)
        else:
            self.receive(loaded)
        return loaded

    async def _commit(self, before: Snapshot, table: Table) -> bool:
        after = await self._repository.commit(self.id, before.revision, table)
        if after:
            self._failures = 0
            self.receive(after)
            self._announce(before.table, after)
        return after is not None

    def _announce(self, before: Table, after: Snapshot) -> None:
        """Pass a commit on to the other processes that hold a seat at the table, or just did."""
        lease = self._process.lease
        others = {*before.leases, *after.table.leases} - {lease.name}
        if others and after.stored:
            message = {"type": TABLE_STATE, "table": self.id, "stored": list(after.stored)}
            for process in set(map(process_of, others)) - {lease.process}:
                self._process.bus.send(process, message)

    def _save_records(self) -> None:
        if self.snapshot and self.snapshot.table.unsaved and not (self.saving or self._damaged):
            self.saving = True
            self._process.jobs.start(self._save(self.snapshot.table))

    async def _save(self, table: Table) -> None:
        try:
            await db.write(records.save_or_set_aside, self.id, table.unsaved)
            await self.apply(Saved(table.unsaved[-1].version))
            if any(isinstance(record, MatchEnded) for record in table.unsaved):
                await db.write(events.deliver)
        except UnavailableError as error:
            logger.warning("Table %s's results wait to be saved. %s", self.id, error)
            await asyncio.sleep(SAVE_RETRY_S)
        except (NoSuchTableError, NewerStateError):
            return
        except records.ContradictionError as error:
            logger.warning("Table %s is rebuilt: %s.", self.id, error)
            self._rebuild()
        finally:
            self.saving = False
        self._save_records()
        self._schedule()
