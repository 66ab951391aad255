"""One table's state, kept in step with the store: load it, or change it by compare-and-set."""

import logging
import secrets
from typing import NamedTuple

from games import records
from games.live import codec, database
from games.live.clock import Clock
from games.live.stores.base import REVISION_BYTES, Store, Stored
from games.table.machine import next_deadline
from games.table.state import Table

logger = logging.getLogger(__name__)

SAVE_WITHIN_MS = 1_000
"""After this, any process may take over the saving of a table's records."""


class NoSuchTableError(LookupError):
    pass


class Snapshot(NamedTuple):
    table: Table
    stored: Stored | None
    """None for a finished table, which the store has forgotten."""

    @property
    def revision(self) -> bytes | None:
        return self.stored.revision if self.stored else None


class Ledger:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    async def commit(self, table_id: str, expected: bytes | None, table: Table) -> Snapshot | None:
        """Store `table` over revision `expected`. None means that another write came first."""
        stored = None
        if not table.is_finished:
            stored = Stored(secrets.token_bytes(REVISION_BYTES), codec.encode(table))
        done = await self._store.commit(table_id, expected, stored, _due(table))
        return Snapshot(table, stored) if done else None

    async def load(self, table_id: str, last_seen: Table | None) -> Snapshot:
        """The stored state. Where there is none that can be read, SQL's, which is then stored."""
        while True:
            stored = await self._store.load(table_id)
            try:
                if stored:
                    return Snapshot(codec.decode(stored.data), stored)
            except codec.UnreadableStateError as error:
                logger.warning(
                    "Table %s is rebuilt: its state is unreadable (%s).", table_id, error
                )
            if rebuilt := await self._rebuild(table_id, stored and stored.revision, last_seen):
                return rebuilt

    async def _rebuild(
        self, table_id: str, expected: bytes | None, last_seen: Table | None
    ) -> Snapshot | None:
        if last_seen and last_seen.unsaved:
            await database.write(records.save, table_id, last_seen.unsaved)
        table = await database.read(records.rebuild, table_id, int(self._clock.now()))
        if table is None:
            await self._store.commit(table_id, expected, None, 0)
            raise NoSuchTableError(table_id)
        return await self.commit(table_id, expected, table)


def _due(table: Table) -> int:
    due, save_by = next_deadline(table), table.clock + SAVE_WITHIN_MS
    if due is None or (table.unsaved and save_by < due):
        due = save_by
    return table.opened_at + due
