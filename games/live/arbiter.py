"""The tables that this process is working on, and the sweeps that leave none unattended."""

import asyncio
import contextlib
import logging

from django.conf import settings

from games.live import codec, earlier_taps, saver, table_metrics
from games.live.repository import NoSuchTableError, Repository, Snapshot
from games.live.runner import TABLE_STATE, TableRunner
from games.live.spectators.subscriptions import Subscriptions
from games.live.stores.base import Store, Stored
from games.live.stores.choice import open_store
from games.live.stores.file import FileStore
from games.table import forfeits
from games.table.claims import open_claim
from games.table.commands import Excuse
from games.table.state import Table
from realtime import metrics
from realtime.bus import Message
from realtime.clock import local_ms
from realtime.errors import WriteRefusedError
from realtime.process import Process

logger = logging.getLogger(__name__)

EXCUSE = "table.excuse"
"""A process could not let someone in at this table."""
BOTH_HERE_SWEEP_MS = 2_000
"""With both players in this process, another seldom has a reason to write."""
OVERDUE_AT_ONCE = 1_000
GRACE_MS = 250
"""How long a deadline is left to the process that set it."""
LAST_SAVES_S, POLL_S = 3, 0.05


class Arbiter:
    def __init__(self, process: Process, store: Store) -> None:
        self.process = process
        self.store = store
        self.tables: dict[str, TableRunner] = {}
        self.subscriptions = Subscriptions(process)
        self.repository = Repository(store, process.clock)
        self._saver = saver.Saver(process.jobs)

    def start(self) -> None:
        process = self.process
        process.bus.on(TABLE_STATE, self._receive_state)
        process.bus.on(earlier_taps.ASK, self._receive_question)
        process.bus.on(earlier_taps.CLEAR, self._receive_answer)
        process.bus.on(EXCUSE, self._receive_excuse)
        process.on_lease_lost.append(self._show_outage)
        process.on_lease_taken.append(self._catch_up)
        process.on_interruption.append(self._excuse_everyone)
        process.on_reconnect.append(self.store.reconnect)
        if isinstance(self.store, FileStore):
            process.before_resuming.append(self.store.try_a_write)
        process.before_stop.append(self._finish_saving)
        process.on_stop.append(self._stop)
        self.subscriptions.on_recount = self._tell_of_spectators
        self.subscriptions.on_subscribed = self._send_latest

    def table(self, table_id: str) -> TableRunner:
        """The table's queue. It is dropped when idle, so watch it or give it work at once."""
        if table_id not in self.tables:
            self.tables[table_id] = TableRunner(
                table_id,
                self.process,
                self.repository,
                self._saver,
                self.subscriptions,
                self._forget,
            )
        return self.tables[table_id]

    def _forget(self, table_id: str) -> None:
        self.tables.pop(table_id, None)

    def _receive_state(self, message: Message) -> None:
        table_id, stored = message["table"], Stored(*message["stored"])
        if table := self.tables.get(table_id):
            try:
                table.receive(Snapshot(codec.decode(stored.data), stored))
            except codec.UnreadableStateError:
                table.catch_up()
        elif table_id in self.subscriptions.local:
            with contextlib.suppress(codec.UnreadableStateError):  # The feed's sweep will find it.
                self.subscriptions.deliver(table_id, Snapshot(codec.decode(stored.data), stored))

    def _tell_of_spectators(self, table_id: str) -> None:
        if table := self.tables.get(table_id):
            table.show_again()

    def _send_latest(self, table_id: str, process: str) -> None:
        """A new subscriber may have missed a commit between reading the store and subscribing."""
        if (table := self.tables.get(table_id)) and table.snapshot:
            table.send_state(process, table.snapshot)

    def _receive_question(self, message: Message) -> None:
        self.table(message["table"]).receive_question(message)

    def _receive_answer(self, message: Message) -> None:
        if table := self.tables.get(message["table"]):
            table.earlier_taps.note_clear(message["seat"], message["stamp"])
            table.schedule()

    def _receive_excuse(self, message: Message) -> None:
        if table := self.tables.get(message["table"]):
            # Their old socket may be dead and yet still in its seat, where it looks like a stall.
            table.submit(Excuse(stalling_too=True))

    def _show_outage(self) -> None:
        for table in tuple(self.tables.values()):
            table.show_outage()

    def _catch_up(self) -> None:
        for table in tuple(self.tables.values()):
            table.catch_up()

    def _excuse_everyone(self) -> None:
        for table in tuple(self.tables.values()):
            if table.snapshot and _has_time_running(table.snapshot.table):
                table.submit(Excuse(stalling_too=True))

    async def _finish_saving(self) -> None:
        """Wait for unsaved results: the store keeps them, but a backup reads only SQL."""
        give_up_at = local_ms() + LAST_SAVES_S * 1000
        while waiting := sum(table.saving for table in self.tables.values()):
            if local_ms() > give_up_at:
                logger.warning(
                    "Tables whose results are still to be saved: %d. They stay in the store, and "
                    "the next server saves them.",
                    waiting,
                )
                return
            await asyncio.sleep(POLL_S)

    async def _stop(self) -> None:
        for table in self.tables.values():
            table.stop()
        self.repository.close()
        self._saver.close()
        await self.store.aclose()

    async def set_gauges(self) -> None:
        known = [(each, each.snapshot.table) for each in self.tables.values() if each.snapshot]
        table_metrics.note_tables(
            seated=[table for runner, table in known if runner.watchers],
            saving=[table for runner, table in known if runner.saving],
            lease=self.process.lease.name,
        )
        at_table = [socket.at_table for socket in self.process.connections.sockets()]
        metrics.SOCKETS.labels("player").set(sum(at_table))
        metrics.SOCKETS.labels("lobby").set(at_table.count(False))
        spectators = sum(each.count for each in self.subscriptions.local.values())
        metrics.SOCKETS.labels("spectator").set(spectators)

    async def wake_overdue(self) -> None:
        if not self.process.lease.held:
            return
        due_by = int(self.process.clock.now()) - GRACE_MS
        for table_id in await self.store.overdue(due_by, OVERDUE_AT_ONCE):
            table = self.table(table_id)
            if not (table.working or table.saving):
                table.catch_up()

    async def sweep(self) -> None:
        """Attend to this process's tables that changed unannounced, or that lost a process."""
        lease, now = self.process.lease, local_ms()
        known = [(t, t.snapshot) for t in self.tables.values() if _is_in_doubt(t, now)]
        if not (known and lease.held):
            return
        try:
            revisions = await self.store.revisions([table.id for table, _ in known])
        except WriteRefusedError as error:  # In a cluster, a table's shard may be down alone.
            self.process.give_up_lease(error)
            return
        for (table, snapshot), revision in zip(known, revisions, strict=True):
            if snapshot is None or snapshot is not table.snapshot or not table.watchers:
                continue
            if table.working:
                continue  # The new revision may be its own commit, whose answer is on the way.
            if (
                table.stale
                or revision != snapshot.revision
                or lease.unconfirmed(snapshot.table.leases)
            ):
                table.catch_up()
            else:
                table.confirmed_at = now

    async def adopt(self, table_ids: list[str]) -> None:
        """Load those that the store lacks (never opened, or lost), so that they time out."""
        revisions = await self.store.revisions(table_ids)
        for table_id, revision in zip(table_ids, revisions, strict=True):
            if revision is None:
                with contextlib.suppress(NoSuchTableError, codec.NewerStateError):
                    await self.table(table_id).apply(None)


def _is_in_doubt(table: TableRunner, now: float) -> bool:
    if table.working or not table.watchers:
        return False
    return table.stale or len(table.watchers) < 2 or now - table.confirmed_at > BOTH_HERE_SWEEP_MS


def _has_time_running(table: Table) -> bool:
    return bool(open_claim(table)) or forfeits.ends_at(table) is not None


_arbiters: dict[Process, Arbiter] = {}


def arbiter_of(process: Process) -> Arbiter:
    """The process's one arbiter, which the first call starts."""
    if process not in _arbiters:
        _arbiters[process] = Arbiter(process, open_store(settings.REDIS_URL))
        _arbiters[process].start()
    return _arbiters[process]
