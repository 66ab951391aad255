"""Closes the tables that `games.series.closing` names, and finds those that no process attends.

A process checks its own tables, and each time the next few of the site's, from a random start. So
its work does not grow with the site, and a larger site has more processes to go round it.
"""

from collections.abc import Iterable
from uuid import uuid4

from games.live.arbiter import Arbiter
from games.models import Series
from games.series import closing
from realtime import db
from realtime.bus import Message
from realtime.process.rechecks import Recheck

CHECKED_AT_ONCE = 100
ADOPTED_AT_ONCE = 500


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
        await self._arbiter.adopt(await self._cursor.next_tables())


def _open_table_ids_after(table_id: str, limit: int) -> list[str]:
    """The next in the order of their ids, going round to the first after the last."""
    ids = Series.objects.open().order_by("pk").values_list("pk", flat=True)
    found = list(ids.filter(pk__gt=table_id)[:limit])
    if len(found) < limit:
        found += ids.filter(pk__lte=table_id)[: limit - len(found)]
    return [str(pk) for pk in found]
