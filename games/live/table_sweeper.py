"""Closes the tables that `games.series.closing` names, and finds those that no process attends.

A process checks its own tables, and each time the next few of the site's, from a random start. So
its work does not grow with the site, and a larger site has more processes to go round it.
"""

import contextlib
from collections.abc import Collection
from uuid import uuid4

from django.conf import settings

from games.live.arbiter import Arbiter, arbiter_of
from games.results import records
from games.series import closing
from realtime import db
from realtime.errors import UnavailableError
from realtime.process import Process

CHECKED_AT_ONCE = 100
ADOPT_S = 60
ADOPTED_AT_ONCE = 500


class TableCursor:
    """Goes round the site's open tables."""

    def __init__(self, stride: int) -> None:
        self._stride = stride
        self._last = str(uuid4())

    async def next_tables(self) -> list[str]:
        if found := await db.read(records.open_table_ids_after, self._last, self._stride):
            self._last = found[-1]
        return found


class TableSweeper:
    def __init__(self, arbiter: Arbiter) -> None:
        self._arbiter = arbiter
        self._for_orders = TableCursor(CHECKED_AT_ONCE)
        self._for_orphans = TableCursor(ADOPTED_AT_ONCE)

    async def look_for_orders(self) -> None:
        """In case their message was lost."""
        await self.close({*await self._for_orders.next_tables(), *self._arbiter.tables})

    async def close(self, table_ids: Collection[str]) -> None:
        """Those of them that are to be closed."""
        with contextlib.suppress(UnavailableError):
            for table_id, order in (await db.read(closing.close_orders, table_ids)).items():
                self._arbiter.table(table_id).submit(order)

    async def adopt_orphans(self) -> None:
        await self._arbiter.adopt(await self._for_orphans.next_tables())


def start(process: Process) -> None:
    sweeper, jobs = TableSweeper(arbiter_of(process)), process.jobs
    process.bus.handlers[closing.CHECK_TABLES] = lambda message: jobs.start(
        sweeper.close(message["tables"])
    )
    jobs.every(settings.SPEED_RECHECK_MS / 1000, sweeper.look_for_orders)
    jobs.every(ADOPT_S, sweeper.adopt_orphans)
