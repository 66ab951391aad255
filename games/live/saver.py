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
from games.table.results import MatchEnded, Record, RoundEnded
from realtime import db
from realtime.errors import UnavailableError
from realtime.process.jobs import Jobs

logger = logging.getLogger(__name__)

RETRY_S = 1
ROUNDS_GAP_S = 0.8
"""Rounds that end this soon after others are saved together. A match's end never waits."""


class Saver:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._rounds: Batches[tuple[str, Sequence[Record]], Exception | None] = Batches(
            lambda batch: db.write(records.save_or_set_aside, batch), ROUNDS_GAP_S
        )

    def close(self) -> None:
        self._rounds.close()

    async def save(
        self,
        table_id: str,
        unsaved: tuple[Record, ...],
        apply: Callable[[Command], Awaitable[object]],
    ) -> bool:
        """False if there is no point in trying again. Raises `records.ContradictionError`."""
        try:
            if all(isinstance(record, RoundEnded) for record in unsaved):
                await self._rounds.ask((table_id, unsaved))
            else:
                [contradiction] = await db.write(records.save_or_set_aside, [(table_id, unsaved)])
                if contradiction:
                    raise contradiction
            await apply(Saved(unsaved[-1].version))
        except UnavailableError as error:
            logger.warning("Table %s's results wait to be saved. %s", table_id, error)
            await asyncio.sleep(RETRY_S)
        except (NoSuchTableError, NewerStateError):
            return False
        if any(isinstance(record, MatchEnded) for record in unsaved):
            self._jobs.start(deliver_events())
        return True


async def deliver_events() -> None:
    with contextlib.suppress(UnavailableError):  # They are stored, and a job tries again.
        while await db.write(events.deliver):
            pass
