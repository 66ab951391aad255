"""The sweeps that leave no table unattended, whatever message was lost.

A process checks its own tables, and each time the next few of the site's, from a random start. So
its work does not grow with the site, and a larger site has more processes to go round it.
"""

import contextlib
from collections.abc import Iterable
from uuid import uuid4

from games.live.arbiter import Arbiter
from games.live.codec import NewerStateError
from games.live.live_table import Copy, LiveTable
from games.live.repository import NoSuchTableError
from games.models import Series
from games.series import closing
from realtime import db
from realtime.bus import Message
from realtime.clock import local_ms
from realtime.errors import WriteRefusedError
from realtime.process.rechecks import Recheck

CHECKED_AT_ONCE = 100
ADOPTED_AT_ONCE = 500
OVERDUE_AT_ONCE = 1_000
GRACE_MS = 250
"""How long a deadline is left to the process that set it."""
BOTH_HERE_SWEEP_MS = 2_000
"""With both players in this process, another seldom has a reason to write."""


async def wake_overdue(arbiter: Arbiter) -> None:
    if not arbiter.process.lease.held:
        return
    due_by = int(arbiter.process.clock.now()) - GRACE_MS
    for table_id in await arbiter.store.overdue(due_by, OVERDUE_AT_ONCE):
        live = arbiter.table(table_id)
        if not (live.busy or live.saving):
            live.catch_up()


async def compare_with_store(arbiter: Arbiter) -> None:
    """Attend to this process's tables that changed unannounced, or that lost a process."""
    lease, now = arbiter.process.lease, local_ms()
    known = [(live, live.snapshot) for live in arbiter.tables.values() if _is_in_doubt(live, now)]
    if not (known and lease.held):
        return
    try:
        revisions = await arbiter.store.revisions([live.id for live, _ in known])
    except WriteRefusedError as error:  # In a cluster, a table's shard may be down alone.
        arbiter.process.give_up_lease(error)
        return
    for (live, snapshot), revision in zip(known, revisions, strict=True):
        # A busy table's new revision may be its own commit, whose answer is on the way.
        if snapshot is None or snapshot is not live.snapshot or live.busy or not live.watchers:
            continue
        is_current = live.copy is Copy.CURRENT and revision == snapshot.revision
        if is_current and not lease.unconfirmed(snapshot.table.leases):
            live.confirmed_at = now
        else:
            live.catch_up()


def _is_in_doubt(live: LiveTable, now: float) -> bool:
    if live.busy or not live.watchers:
        return False
    has_both = live.copy is Copy.CURRENT and len(live.watchers) >= 2
    return not has_both or now - live.confirmed_at > BOTH_HERE_SWEEP_MS


async def adopt(arbiter: Arbiter, table_ids: list[str]) -> None:
    """Load those that the store lacks (never opened, or lost), so that they time out."""
    revisions = await arbiter.store.revisions(table_ids)
    for table_id, revision in zip(table_ids, revisions, strict=True):
        if revision is None:
            with contextlib.suppress(NoSuchTableError, NewerStateError):
                await arbiter.table(table_id).apply(None)


class TableCursor:
    """Pages through the site's open tables, and starts again after the last."""

    def __init__(self, stride: int) -> None:
        self._stride = stride
        self._last = str(uuid4())

    async def next_tables(self) -> list[str]:
        if found := await db.read(_open_table_ids_after, self._last, self._stride):
            self._last = found[-1]
        return found


class CloseOrderCheck(Recheck[str]):
    message_types = (closing.CHECK_TABLES,)

    def __init__(self, arbiter: Arbiter) -> None:
        super().__init__(arbiter.process)
        self._arbiter = arbiter
        self._cursor = TableCursor(CHECKED_AT_ONCE)

    async def items(self, message: Message | None) -> Iterable[str]:
        if message:
            return list(message["tables"])
        return [*await self._cursor.next_tables(), *self._arbiter.tables]

    async def check(self, batch: list[str]) -> None:
        for table_id, order in (await db.read(closing.close_orders, batch)).items():
            self._arbiter.table(table_id).submit(order)


class OrphanSweeper:
    def __init__(self, arbiter: Arbiter) -> None:
        self._arbiter = arbiter
        self._cursor = TableCursor(ADOPTED_AT_ONCE)

    async def sweep(self) -> None:
        await adopt(self._arbiter, await self._cursor.next_tables())


def _open_table_ids_after(table_id: str, limit: int) -> list[str]:
    """The next in the order of their ids, going round to the first after the last."""
    ids = Series.objects.open().order_by("pk").values_list("pk", flat=True)
    found = list(ids.filter(pk__gt=table_id)[:limit])
    if len(found) < limit:
        found += ids.filter(pk__lte=table_id)[: limit - len(found)]
    return [str(pk) for pk in found]
