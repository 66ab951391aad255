"""The tables that this process is working on, and the sweeps that leave none unattended."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable

from channels.layers import BaseChannelLayer

from games import records
from games.live import codec, database
from games.live.crowd import Crowd
from games.live.ledger import NoSuchTableError, Snapshot
from games.live.node import Node
from games.live.relay import Message
from games.live.stores.base import Store, Stored, UnavailableError
from games.live.table import LiveTable

logger = logging.getLogger(__name__)

RENEW_S = 0.5
SWEEP_S = 0.5
ADOPT_S = 60
GRACE_MS = 250
"""How long a deadline is left to the process that set it."""


class Arbiter:
    def __init__(self, store: Store, layer: BaseChannelLayer) -> None:
        self.node = Node(store, layer, self._show_outage)
        self.crowd = Crowd()
        self.tables: dict[str, LiveTable] = {}
        self.node.relay.handlers["table.state"] = self._hear

    async def start(self) -> None:
        await self._keep_lease()
        for work in (
            self.node.relay.keep_receiving(),
            self.node.relay.keep_sending(),
            every(RENEW_S, self._keep_lease),
            every(SWEEP_S, self._sweep),
            every(ADOPT_S, self._adopt_orphans),
        ):
            self.node.tasks.start(work)

    async def stop(self) -> None:
        """End the lease, so that this process's tables pause at once and against nobody."""
        for table in self.tables.values():
            table.stop()
        await self.node.tasks.cancel()
        with contextlib.suppress(UnavailableError):
            await self.node.lease.end()
        await self.node.store.aclose()

    def table(self, table_id: str) -> LiveTable:
        """The table's queue. It is dropped when idle, so watch it or give it work at once."""
        if table_id not in self.tables:
            self.tables[table_id] = LiveTable(table_id, self.node, self._forget)
        return self.tables[table_id]

    def _forget(self, table_id: str) -> None:
        self.tables.pop(table_id, None)

    def _hear(self, message: Message) -> None:
        if table := self.tables.get(message["table"]):
            stored = Stored(*message["stored"])
            table.hear(Snapshot(codec.decode(stored.data), stored))

    def _show_outage(self) -> None:
        for table in tuple(self.tables.values()):
            for watcher in tuple(table.watchers):
                watcher.show_outage()

    async def _keep_lease(self) -> None:
        lease = self.node.lease
        try:
            if lease.held:
                await lease.renew()
                return
            resuming = bool(lease.name)
            await lease.take()
        except UnavailableError as error:
            self.node.interrupt(error)
            return
        if resuming:
            logger.info("The store answers again. Play resumes.")
        for table in tuple(self.tables.values()):
            table.catch_up()

    async def _sweep(self) -> None:
        """Attend to tables that are overdue, that changed unannounced, or that lost a process."""
        node = self.node
        if not node.lease.held:
            return
        for table_id in await node.store.overdue(int(node.clock.now()) - GRACE_MS):
            table = self.table(table_id)
            if not (table.working or table.saving):
                table.catch_up()
        known = [(t, t.snapshot) for t in self.tables.values() if t.watchers and not t.working]
        if not known:
            return
        revisions = await node.store.revisions([table.id for table, _ in known])
        for (table, snapshot), revision in zip(known, revisions, strict=True):
            if snapshot is None or snapshot is not table.snapshot or not table.watchers:
                continue
            if table.working:
                continue  # The new revision may be its own commit, whose answer is on the way.
            if table.stale or revision != snapshot.revision or node.lease.in_doubt(snapshot.table):
                table.catch_up()

    async def _adopt_orphans(self) -> None:
        """Load open tables that the store lacks (never opened, or lost), so that they time out."""
        table_ids = await database.read(records.open_table_ids)
        revisions = await self.node.store.revisions(table_ids)
        for table_id, revision in zip(table_ids, revisions, strict=True):
            if revision is None:
                with contextlib.suppress(NoSuchTableError):
                    await self.table(table_id).apply(None)


async def every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    """Repeat `work` for ever. An outage only skips a turn."""
    while True:
        await asyncio.sleep(seconds)
        try:
            await work()
        except UnavailableError as error:
            logger.debug("Skipped %s. %s", work.__name__, error)
        except Exception:
            logger.exception("%s failed.", work.__name__)
