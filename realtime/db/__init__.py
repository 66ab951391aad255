"""ORM calls from the event loop.

Channels would run them all on one shared thread, where a slow one stalls every socket. Here writes
and reads have threads of their own, so a locked database delays no one who is sitting down.
"""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import DataError, Error, IntegrityError, connection

from realtime.db import outages
from realtime.errors import UnavailableError

logger = logging.getLogger(__name__)

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_readers = ThreadPoolExecutor(2, "speed-read")
_writers = ThreadPoolExecutor(1, "speed-write")
_reported: set[type[Error]] = set()


async def read(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    return await asyncio.wrap_future(_readers.submit(_run, lambda: function(*arguments)))


async def write(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    return await asyncio.wrap_future(_writers.submit(_run, lambda: function(*arguments)))


def _run(call: Callable[[], T]) -> T:
    try:
        return call()
    except (IntegrityError, DataError):
        raise  # The database answered, and would answer the same again.
    except Error as error:
        connection.close()
        if outages.is_full(error):
            outages.note(error)
        # Such as a missing column: no outage, but a migration may mend it, so callers retry.
        if not outages.is_outage(error) and type(error) not in _reported:
            _reported.add(type(error))
            logger.exception("The database refused a statement.")
        reason = str(error).partition("\n")[0]
        raise UnavailableError(f"The database did not answer: {reason}") from error
    finally:
        # PostgreSQL's goes back to its pool. Closing SQLite's would cost a checkpoint each time.
        if connection.vendor != "sqlite":
            connection.close()
