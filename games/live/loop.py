"""The one loop that plays every table in this process.

    a message    is queued at its table, which is woken. Nothing else happens.
    a tick       steps each woken table, and commits all their changes in one call.
    its answer   lets each table show its new state, and answer whoever asked.

No process owns a table: the store's compare-and-set decides. Whatever else has to be waited for is
rare, and takes its table out of the loop meanwhile: see `games.live.recovery`.
"""

import asyncio
from functools import partial
from itertools import islice
from random import SystemRandom
from typing import NamedTuple

from django.conf import settings

from games.live import table_metrics
from games.live.live_table import LiveTable, Request
from games.live.recovery import Recovery
from games.live.relay import Relay
from games.live.repository import Repository, Snapshot
from games.table import faults
from games.table.machine import step
from games.table.moves import Refused
from games.table.ordering import Queued
from games.table.state import Table
from realtime.clock import local_ms
from realtime.process import Process

TABLES_A_TICK = 100
"""So that sockets are still read often when the process has fallen behind."""
MAX_TIMER_MS = 30_000
"""A deadline further off than this gets no timer. A sweep will find it."""

_rng = SystemRandom()


class Change(NamedTuple):
    live: LiveTable
    request: Request
    before: Snapshot
    after: Snapshot
    refused: Refused | None


class TableLoop:
    def __init__(
        self, process: Process, repository: Repository, recovery: Recovery, relay: Relay
    ) -> None:
        self.tables: dict[str, LiveTable] = {}
        self._process = process
        self._repository = repository
        self._recovery = recovery
        self._relay = relay
        self._has_metrics = bool(settings.SPEED_METRICS_TOKEN)
        self._woken: dict[LiveTable, None] = {}
        """A set that keeps its order."""
        self._tick_is_due = asyncio.Event()

    def table(self, table_id: str) -> LiveTable:
        """It is forgotten when idle, so watch it or give it work at once."""
        if table_id not in self.tables:
            wake, deliver = partial(self._wake_at, 0, table_id), self._relay.subscriptions.deliver
            self.tables[table_id] = LiveTable(table_id, self._process, wake, deliver)
        return self.tables[table_id]

    async def run(self) -> None:
        while await self._tick_is_due.wait():
            if self._process.lease.is_overdue:
                await self._process.renew_lease()  # Or the lost time would count against players.
            changes = [change for live in self._take_woken() if (change := self._look_at(live))]
            if changes:
                await self._commit(changes)

    def _wake_at(self, ms: float, table_id: str) -> None:
        """The scheduler gathers its calls, and so sets the pace of ticks."""
        self._process.scheduler.call_at(ms, partial(self._wake, table_id))

    def _wake(self, table_id: str) -> None:
        if live := self.tables.get(table_id):
            self._woken[live] = None
            self._tick_is_due.set()

    def _take_woken(self) -> list[LiveTable]:
        taken = list(islice(self._woken, TABLES_A_TICK))
        for live in taken:
            del self._woken[live]
        if not self._woken:
            self._tick_is_due.clear()
        return [live for live in taken if not live.busy]

    def _look_at(self, live: LiveTable) -> Change | None:
        """Answer the requests that are due, as far as the first that changes the table."""
        try:
            while isinstance(request := live.next_request(), Queued):
                if self._recovery.is_needed(live, request):
                    self._recovery.start(live, request)
                    return None
                if change := self._step(live, request):
                    live.busy = True
                    return change
            self._rest(live, request)
        except Exception as error:
            self._recovery.fail(live, live.queue.first(), error)
        return None

    def _step(self, live: LiveTable, request: Request) -> Change | None:
        process, before, refused = self._process, live.snapshot, None
        assert before
        wall_ms, lapsed = int(process.clock.now()), process.lease.unconfirmed(before.table.leases)
        table = faults.make_up_for(
            before.table, request.command, wall_ms, lapsed, process.interrupted_at, _rng
        )
        if request.command:
            table, refused = step(table, request.command, wall_ms - table.opened_at, _rng)
        if table is not before.table:
            return Change(live, request, before, self._repository.prepare(table), refused)
        self._answer(live, request, table, refused)
        return None

    async def _commit(self, changes: list[Change]) -> None:
        try:
            stored = await self._repository.commit(
                (change.live.id, change.before, change.after) for change in changes
            )
        except Exception as error:
            for change in changes:
                self._recovery.fail(change.live, change.request, error)
        else:
            for change, is_stored in zip(changes, stored, strict=True):
                if is_stored:
                    self._show(change)
                else:  # Another process wrote first. The request is still queued.
                    change.live.mark_stale()
        finally:
            for change in changes:
                change.live.resume()

    def _show(self, change: Change) -> None:
        live, request, before, after, refused = change
        live.note_commit(after)
        self._relay.announce(live.id, before.table, after)
        self._answer(live, request, after.table, refused)
        if refused:
            table_metrics.note_refusal(before.table, after.table)
        self._recovery.save_records(live)

    def _answer(self, live: LiveTable, request: Request, table: Table, why: Refused | None) -> None:
        live.answer(request, why)
        if self._has_metrics:
            table_metrics.note_answer(request, table, self._process.clock.now())

    def _rest(self, live: LiveTable, ms: float) -> None:
        if live.is_idle:
            del self.tables[live.id]
        elif ms < MAX_TIMER_MS:
            self._wake_at(local_ms() + ms, live.id)
