"""Carries out the orders in `games.oversight` to close tables."""

import contextlib

from django.conf import settings

from games import oversight
from games.live.arbiter import arbiter_of
from realtime import db
from realtime.errors import UnavailableError
from realtime.process import Process


def start(process: Process) -> None:
    arbiter = arbiter_of(process)

    async def close_tables() -> None:
        with contextlib.suppress(UnavailableError):
            for table_id, order in (await db.read(oversight.close_orders)).items():
                arbiter.table(table_id).submit(order)

    process.bus.handlers[oversight.CHECK_TABLES] = lambda _: process.jobs.start(close_tables())
    process.jobs.once_per_site("close tables", settings.SPEED_RECHECK_MS / 1000, close_tables)
