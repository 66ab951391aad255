"""Puts live play together for a process, and passes its news on to the tables."""

import asyncio
import contextlib
import logging

from django.conf import settings

from games.live import codec, earlier_taps, saver, table_metrics
from games.live.loop import TableLoop
from games.live.recovery import Recovery
from games.live.relay import TABLE_STATE, Relay
from games.live.repository import Repository, Snapshot
from games.live.spectators.subscriptions import Subscriptions
from games.live.stores.base import Store, Stored
from games.live.stores.choice import open_store
from games.live.stores.file import FileStore
from games.rules.pairs import other
from games.table import forfeits
from games.table.claims import open_claim
from games.table.commands import Excuse
from games.table.state import Table
from realtime import metrics
from realtime.bus import Message
from realtime.clock import local_ms
from realtime.process import Process

logger = logging.getLogger(__name__)

EXCUSE = "table.excuse"
"""A process could not let someone in at this table."""
LAST_SAVES_S, POLL_S = 3, 0.05


class Arbiter:
    def __init__(self, process: Process, store: Store) -> None:
        self.process = process
        self.store = store
        self.subscriptions = Subscriptions(process)
        self.repository = Repository(store, process.clock)
        self._saver = saver.Saver(process.jobs)
        self._relay = Relay(process, self.subscriptions)
        recovery = Recovery(process, self.repository, self._saver)
        self._loop = TableLoop(process, self.repository, recovery, self._relay)
        self.tables, self.table = self._loop.tables, self._loop.table

    def start(self) -> None:
        process = self.process
        process.jobs.keep_running(self._loop.run)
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

    def _receive_state(self, message: Message) -> None:
        table_id, stored = message["table"], Stored(*message["stored"])
        if table := self.tables.get(table_id):
            try:
                table.show_if_newer(Snapshot(codec.decode(stored.data), stored))
            except codec.UnreadableStateError:
                table.catch_up()
            table.wake()
        elif table_id in self.subscriptions.local:
            with contextlib.suppress(codec.UnreadableStateError):  # The feed's sweep will find it.
                self.subscriptions.deliver(table_id, Snapshot(codec.decode(stored.data), stored))

    def _tell_of_spectators(self, table_id: str) -> None:
        """Show the same state again, so that each `Player` checks its seat."""
        if (table := self.tables.get(table_id)) and (snapshot := table.snapshot):
            table.tell_watchers(lambda watcher: watcher.show(snapshot.table))

    def _send_latest(self, table_id: str, process: str) -> None:
        """A new subscriber may have missed a commit between reading the store and subscribing."""
        if (table := self.tables.get(table_id)) and table.snapshot:
            self._relay.send(process, table_id, table.snapshot)

    def _receive_question(self, message: Message) -> None:
        table, asker = self.table(message["table"]), other(message["seat"])
        table.submit_tap(message["stamp"], asker, None, table.earlier_taps.answerer(message))

    def _receive_answer(self, message: Message) -> None:
        if table := self.tables.get(message["table"]):
            table.earlier_taps.note_clear(message["seat"], message["stamp"])
            table.wake()

    def _receive_excuse(self, message: Message) -> None:
        if table := self.tables.get(message["table"]):
            # Their old socket may be dead and yet still in its seat, where it looks like a stall.
            table.submit(Excuse(stalling_too=True))

    def _show_outage(self) -> None:
        for table in tuple(self.tables.values()):
            table.tell_watchers(lambda watcher: watcher.show_outage())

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
        self.repository.close()
        self._saver.close()
        await self.store.aclose()

    async def set_gauges(self) -> None:
        known = [(each, each.snapshot.table) for each in self.tables.values() if each.snapshot]
        table_metrics.note_tables(
            seated=[table for live, table in known if live.watchers],
            saving=[table for live, table in known if live.saving],
            lease=self.process.lease.name,
        )
        at_table = [socket.at_table for socket in self.process.connections.sockets()]
        metrics.SOCKETS.labels("player").set(sum(at_table))
        metrics.SOCKETS.labels("lobby").set(at_table.count(False))
        spectators = sum(each.count for each in self.subscriptions.local.values())
        metrics.SOCKETS.labels("spectator").set(spectators)


def _has_time_running(table: Table) -> bool:
    return bool(open_claim(table)) or forfeits.ends_at(table) is not None


_arbiters: dict[Process, Arbiter] = {}


def arbiter_of(process: Process) -> Arbiter:
    """The process's one arbiter, which the first call starts."""
    if process not in _arbiters:
        _arbiters[process] = Arbiter(process, open_store(settings.REDIS_URL))
        _arbiters[process].start()
    return _arbiters[process]
