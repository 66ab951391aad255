"""Writes one table's records to SQL, beside its play."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable

from games import events, records
from games.live.codec import NewerStateError
from games.live.repository import NoSuchTableError
from games.table.commands import Command, Saved
from games.table.results import Record
from realtime import db
from realtime.errors import UnavailableError

logger = logging.getLogger(__name__)

RETRY_S = 1


async def save(
    table_id: str, unsaved: tuple[Record, ...], apply: Callable[[Command], Awaitable[object]]
) -> bool:
    """False if there is no point in trying again. Raises `records.ContradictionError`."""
    try:
        await db.write(records.save_or_set_aside, table_id, unsaved)
        await apply(Saved(unsaved[-1].version))
    except UnavailableError as error:
        logger.warning("Table %s's results wait to be saved. %s", table_id, error)
        await asyncio.sleep(RETRY_S)
    except (NoSuchTableError, NewerStateError):
        return False
    return True


async def deliver_events() -> None:
    with contextlib.suppress(UnavailableError):  # They are stored, and a job tries again.
        while await db.write(events.deliver):
            pass
