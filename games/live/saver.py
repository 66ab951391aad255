"""Writes tables' records to SQL, while play goes on."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Sequence

from games import events
from games.live.codec import NewerStateError
from games.live.repository import NoSuchTableError
from games.live.stores.batches import Batches
from games.results import records
from games.table.commands import Command, Saved
from games.table.results import MatchEnded, MatchStarted, Record, RoundEnded
from realtime import db
from realtime.errors import UnavailableError
from realtime.incidents import Kind
from realtime.process.jobs import Jobs

logger = logging.getLogger(__name__)

RETRY_S = 1
UNHURRIED_GAP_S, HURRIED_GAP_S = 0.8, 0.1
"""Records that come this soon after a write share the next. One that comes alone never waits."""


class Saver:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._unhurried = Batches(self._write, UNHURRIED_GAP_S)
        self._hurried = Batches(self._write, HURRIED_GAP_S)

    def close(self) -> None:
        self._unhurried.close()
        self._hurried.close()

    async def save(
        self,
        table_id: str,
        unsaved: tuple[Record, ...],
        apply: Callable[[Command], Awaitable[object]],
    ) -> bool:
        """False if there is no point in trying again. Raises `records.ContradictionError`."""
        batches = self._unhurried if all(map(_can_wait, unsaved)) else self._hurried
        try:
            await batches.ask((table_id, unsaved))
            await apply(Saved(unsaved[-1].version))
        except UnavailableError as error:
            logger.warning(
                "Table %s's results wait to be saved. %s",
                table_id,
                error,
                extra={"incident": Kind.WAITED},
            )
            await asyncio.sleep(RETRY_S)
        except (NoSuchTableError, NewerStateError):
            return False
        return True

    async def _write(self, batch: records.Batch) -> Sequence[Exception | None]:
        contradictions = await db.write(records.save_or_set_aside, batch)
        if any(isinstance(record, MatchEnded) for _, unsaved in batch for record in unsaved):
            self._jobs.start(_deliver())
        return contradictions


def _can_wait(record: Record) -> bool:
    """Pages wait for a table's first deal, and for each match's end."""
    return isinstance(record, RoundEnded) or (isinstance(record, MatchStarted) and record.match > 1)


async def deliver_events() -> None:
    """Reads first, because on SQLite even an empty transaction keeps other writers waiting."""
    if await db.read(events.are_due):
        await _deliver()


async def _deliver() -> None:
    with contextlib.suppress(UnavailableError):  # They are stored, and a job tries again.
        while await db.write(events.deliver):
            pass
