"""One table in this process: carries out each job in its queue, with one commit.

No process owns a table. This is only a cache; the store's compare-and-set decides.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from functools import partial
from math import inf
from random import SystemRandom
from typing import Protocol

from games.live import table_metrics
from games.live.codec import NewerStateError
from games.live.earlier_taps import EarlierTaps
from games.live.repository import NoSuchTableError, Repository, Snapshot
from games.live.saver import Saver
from games.live.spectators.subscriptions import Subscriptions
from games.live.table_queue import Answer, Job, OnAnswer, TableQueue
from games.results import records
from games.rules.pairs import other
from games.table.commands import Claim, Command, Excuse, Flip, Join, Lost, Play
from games.table.credit import Credit
from games.table.lockout import Lockout
from games.table.machine import follow_clock, step
from games.table.moves import Refused
from games.table.ordering import Tap
from games.table.state import Table
from games.table.view import Views
from realtime import metrics
from realtime.bus import Message
from realtime.clock import local_ms
from realtime.errors import UnavailableError, WriteRefusedError
from realtime.process import Process
from realtime.process.lease import process_of

logger = logging.getLogger(__name__)

TABLE_STATE = "table.state"
MAX_FAILURES = 3
"""When this many commands in a row have raised, it is the state that is at fault."""

_rng = SystemRandom()


class Watcher(Protocol):
    def show(self, table: Table) -> None:
        """`table` is stored. It may be one that was shown before."""

    def show_outage(self) -> None: ...

    def drop(self) -> None:
        """This process cannot serve it. A new connection may fare better."""


class TableRunner(TableQueue):
    def __init__(
        self,
        table_id: str,
        process: Process,
        repository: Repository,
        saver: Saver,
        subscriptions: Subscriptions,
        on_idle: Callable[[str], None],
    ) -> None:
        super().__init__(process.scheduler)
        self.id = table_id
        self.snapshot: Snapshot | None = None
        self.watchers: list[Watcher] = []
        self.earlier_taps = EarlierTaps(table_id, process)
        # By seat and not by socket, or reconnecting would reset them.
        self.credits = (Credit(), Credit())
        self.lockouts = (Lockout(), Lockout())
        self.views = Views()
        self._process = process
        self._repository = repository
        self._saver = saver
        self._subscriptions = subscriptions
        self._on_idle = on_idle
        self.confirmed_at = 0.0
        """When the store was last known to hold `snapshot`, in local time."""
        self.stale = True
        self._damaged = False
        self._failures = 0
        self._catching_up = False
        self.saving = False

    def receive_question(self, question: Message) -> None:
        """From the process that holds the other seat: see `games.live.earlier_taps`."""
        asker = other(question["seat"])
        self._taps.add(question["stamp"], asker, None, self.earlier_taps.answerer(question))
        self.schedule()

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
        self.schedule()

    def receive(self, snapshot: Snapshot) -> None:
        """Take in a commit, unless a later one is already known."""
        if self.snapshot is None or snapshot.table.version > self.snapshot.table.version:
            self._adopt(snapshot)
            self.schedule()

    def show_again(self) -> None:
        """Show the same state again, so that each `Player` checks its seat."""
        if snapshot := self.snapshot:
            self._tell_watchers(lambda watcher: watcher.show(snapshot.table))

    def send_state(self, process: str, snapshot: Snapshot) -> None:
        if snapshot.stored:
            message = {"type": TABLE_STATE, "table": self.id, "stored": list(snapshot.stored)}
            self._process.bus.send(process, message)

    def show_outage(self) -> None:
        self._tell_watchers(lambda watcher: watcher.show_outage())

    def look_at_taps(self) -> None:
        """A pong has come, which may release a queued tap."""
        if self._taps or (self.snapshot and self.snapshot.table.seats[1].mind.plan):
            self.schedule()

    def _rebuild(self) -> None:
        """Rebuild from SQL. If that fails too, the sweep tries again."""
        if not self._damaged:
            self.stale = self._damaged = True
            self.catch_up()

    def _adopt(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._tell_watchers(lambda watcher: watcher.show(snapshot.table))
        self._subscriptions.deliver(self.id, snapshot)

    def _tell_watchers(self, tell: Callable[[Watcher], None]) -> None:
        for watcher in tuple(self.watchers):
            try:
                tell(watcher)
            except Exception:
                logger.exception("A watcher of table %s failed, and is dropped.", self.id)
                with contextlib.suppress(Exception):
                    watcher.drop()

    def _next_tap(self) -> Tap[OnAnswer] | float:
        if self.snapshot is None or self.stale or not self._process.lease.held:
            # The table's time is not known. A tap will reload it, or be refused.
            return self._taps.first() or inf
        table = self.snapshot.table
        now = self._process.clock.now() - table.opened_at
        return self._taps.peek(table, now, partial(self.earlier_taps.time_to_clear, table))

    def _should_reload(self) -> bool:
        return self.stale and self._process.lease.held

    def _retire(self) -> bool:
        if is_idle := not (self.watchers or self.saving):
            self._on_idle(self.id)
        return is_idle

    def _begin(self, job: Job) -> bool:
        lease = self._process.lease
        if job.is_question:
            return self._finish(job, None)
        if isinstance(job.command, Claim) and job.stamp is not None:
            self._process.jobs.start(self._check_claim(job))
            return False
        if job.command is None:
            self._catching_up, self.stale = False, True
        if not lease.held:
            return self._finish(job, UnavailableError("The store did not answer."))
        if self.stale or not self.snapshot or lease.unconfirmed(self.snapshot.table.leases):
            self._process.jobs.start(self._prepare(job))
            return False
        return self._step(job, self.snapshot, frozenset())

    async def _check_claim(self, job: Job) -> None:
        """Renew the lease before a claim, so that an unnoticed outage is excused first."""
        try:
            await self._process.renew_lease()
        finally:
            self._checked_claim = job._replace(stamp=None)
            self._work()

    async def _prepare(self, job: Job) -> None:
        lease = self._process.lease
        try:
            before = await self._reload() if self.stale or not self.snapshot else self.snapshot
            lapsed = await lease.lapsed(before.table.leases)
            if not lease.held:
                raise UnavailableError("This process's lease has lapsed.")
        except Exception as error:
            is_finished = self._finish(job, error)
        else:
            is_finished = self._step(job, before, lapsed)
        if is_finished:
            self._work()

    def _step(self, job: Job, before: Snapshot, lapsed: frozenset[str]) -> bool:
        try:
            wall_ms = int(self._process.clock.now())
            table, refused = follow_clock(before.table, wall_ms), None
            now = wall_ms - table.opened_at
            was_interrupted = table.opened_at + table.clock < self._process.interrupted_at
            if was_interrupted and table.solo and isinstance(job.command, Join):
                # A killed process's lease may not have lapsed yet, and the run's clock would count.
                lapsed |= set(table.leases) - {job.command.lease}
            # Vacate seats with a lapsed lease first, so that the table pauses before any play.
            if lapsed:
                table = step(table, Lost(lapsed), now, _rng).table
            if was_interrupted:
                # The table may not have been in any process's memory to be excused at the time.
                table = step(table, Excuse(stalling_too=True), now, _rng).table
            excused = table
            if job.command:
                table, refused = step(table, job.command, now, _rng)
            if table is before.table:
                return self._finish(job, refused)
            lost_race = bool(refused) and table is not excused
            then = partial(self._committed, job, before.table, refused, lost_race)
            self._repository.commit(self.id, before.revision, table, then)
        except Exception as error:
            return self._finish(job, error)
        return False

    def _committed(
        self,
        job: Job,
        before: Table,
        refused: Refused | None,
        lost_race: bool,
        after: Snapshot | Exception | None,
    ) -> None:
        if after is None:
            self.stale = True
            if not self._begin(job):
                return
        elif isinstance(after, Exception):
            self._finish(job, after)
        else:
            self._failures, self.confirmed_at = 0, local_ms()
            self.receive(after)
            self._announce(before, after)
            if lost_race:
                table_metrics.note_lost_race(after.table)
            self._finish(job, refused)
        self._work()

    def _finish(self, job: Job, answer: Answer) -> bool:
        if isinstance(answer, Exception):
            self.stale = True  # A write may have gone through all the same.
            self._failed(answer)
        elif self.snapshot and not job.is_question:
            self._save_records()
            if job.stamp is not None and isinstance(job.command, Play | Flip):
                table = self.snapshot.table
                due = table.opened_at + job.stamp + table.window
                table_metrics.note_tap(self._process.clock.now() - due)
        try:
            job.on_answer(answer)
        except Exception:
            logger.exception("An answer at table %s could not be given.", self.id)
        return True

    def _failed(self, error: Exception) -> None:
        if isinstance(error, NewerStateError):
            metrics.count("tables_left_to_a_newer_version")
            self._tell_watchers(lambda watcher: watcher.drop())
        elif isinstance(error, WriteRefusedError):
            self._process.give_up_lease(error)
        elif not isinstance(error, UnavailableError | NoSuchTableError):
            logger.error("A command failed at table %s.", self.id, exc_info=error)
            self._failures += 1
            if self._failures >= MAX_FAILURES:
                logger.warning("Table %s is rebuilt.", self.id)
                self._rebuild()

    async def _reload(self) -> Snapshot:
        known = self.snapshot
        last_seen = known.table if known else None
        loaded = await self._repository.load(self.id, last_seen, rebuild=self._damaged)
        if self._damaged:
            self._failures = 0
        self.stale = self._damaged = False
        if self.snapshot is known:
            self._adopt(loaded)
        else:
            self.receive(loaded)
        return loaded

    def _announce(self, before: Table, after: Snapshot) -> None:
        """Pass a commit on to the other processes that hold a seat, or just did, or watch."""
        own, watching = self._process.lease, self._subscriptions.processes(self.id)
        others = {*before.leases, *after.table.leases} - {own.name}
        if others or watching:
            for process in dict.fromkeys([*map(process_of, others), *watching]):
                if process != own.process:
                    self.send_state(process, after)

    def _save_records(self) -> None:
        if self.snapshot and self.snapshot.table.unsaved and not (self.saving or self._damaged):
            self.saving = True
            self._process.jobs.start(self._save(self.snapshot.table))

    async def _save(self, table: Table) -> None:
        try:
            if not await self._saver.save(self.id, table.unsaved, self.apply):
                return
        except records.ContradictionError as error:
            logger.warning("Table %s is rebuilt: %s.", self.id, error)
            self._rebuild()
        finally:
            self.saving = False
        self._save_records()
        self.schedule()
