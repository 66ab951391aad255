"""One table's state, kept in step with the store: load it, or change it by compare-and-set."""

import asyncio
import contextlib
import logging
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from games.live import codec, newer
from games.live.stores.base import REVISION_BYTES, Store, Stored, Write
from games.live.stores.batches import Batches
from games.models import Restore
from games.results import rebuilding, records
from games.rules.pairs import BOTH
from games.table.machine import next_deadline
from games.table.state import Table
from games.table.view import view
from realtime import db
from realtime.clock import Clock

logger = logging.getLogger(__name__)

SAVE_WITHIN_MS = 1_000
"""After this, any process may take over the saving of a table's records."""


class NoSuchTableError(LookupError):
    pass


class Snapshot(NamedTuple):
    table: Table
    stored: Stored | None
    """None for a finished table, which is deleted from the store."""

    @property
    def revision(self) -> bytes | None:
        return self.stored.revision if self.stored else None


class Repository:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        # Revisions need only be unique, so this spares a system call a move.
        self._revisions = Random()
        self._repairs: Batches[Write, bool] = Batches(store.commit)
        """Tables that load together are written together, and so hold up the loop only once."""
        self._prefix: bytes | None = None
        """Begins every revision: see `Restore`. Read once, since no server runs during one."""
        self._reading_prefix = asyncio.Lock()

    def close(self) -> None:
        self._repairs.close()

    async def commit(self, changes: Iterable[tuple[str, Snapshot, Snapshot]]) -> Sequence[bool]:
        """Each is a table's id, and its state before and after. False if another write won."""
        return await self._store.commit(
            [
                (pk, before.revision, after.stored, _due(after.table))
                for pk, before, after in changes
            ]
        )

    def prepare(self, table: Table) -> Snapshot:
        """`table` as it will be stored."""
        if table.is_finished:
            return Snapshot(table, None)
        assert self._prefix is not None  # A table is loaded before it is changed.
        revision = self._prefix + self._revisions.randbytes(REVISION_BYTES - len(self._prefix))
        return Snapshot(table, Stored(revision, codec.encode(table)))

    async def peek(self, table_id: str, *, seen_before: bool) -> Snapshot | None:
        """The stored state, if it can be used as it is. This changes nothing."""
        prefix = await self._read_prefix()
        stored = await self._store.load(table_id)
        if stored and stored.revision.startswith(prefix):
            with contextlib.suppress(codec.UnreadableStateError):
                table = codec.decode(stored.data)
                if seen_before or not await db.read(rebuilding.is_behind, table_id, table):
                    return Snapshot(table, stored)
        return None

    async def load(self, table_id: str, last_seen: Table | None, *, rebuild: bool) -> Snapshot:
        """The table's state, which the store is left holding.

        That is the stored one, unless it is missing, unreadable, from before a restore or ahead of
        the database, or on `rebuild`: then SQL's. One that a later version wrote raises
        `NewerStateError`, and is left as it is.
        """
        prefix = await self._read_prefix()
        while True:
            stored = await self._store.load(table_id)
            is_current = stored and stored.revision.startswith(prefix)
            table = _decode(table_id, stored) if stored and is_current else None
            if rebuild:
                table = None
            elif table and not last_seen and await db.read(rebuilding.is_behind, table_id, table):
                logger.warning("Table %s is rebuilt: the database has gone back.", table_id)
                table = None
            if table and not (last_seen and last_seen.version > table.version):
                return Snapshot(table, stored)
            expected = stored.revision if stored else None
            if table and last_seen:
                logger.warning(
                    "The store had lost table %s's latest moves. They are put back.", table_id
                )
                table = last_seen
            else:
                table = await self._rebuild(table_id, last_seen)
            if table is None:
                await self._repairs.ask((table_id, expected, None, 0))
                raise NoSuchTableError(table_id)
            snapshot = self.prepare(table)
            if await self._repairs.ask((table_id, expected, snapshot.stored, _due(table))):
                return snapshot

    async def _read_prefix(self) -> bytes:
        async with self._reading_prefix:
            if self._prefix is None:
                self._prefix = await db.read(Restore.latest_mark)
            return self._prefix

    async def _rebuild(self, table_id: str, last_seen: Table | None) -> Table | None:
        if last_seen and last_seen.unsaved:
            await db.write(records.save_or_set_aside, [(table_id, last_seen.unsaved)])
        table = await db.read(rebuilding.rebuild, table_id, int(self._clock.now()))
        if table and last_seen and table.version <= last_seen.version:  # The clock was set back.
            return replace(table, version=last_seen.version + 2)
        return table


def _decode(table_id: str, stored: Stored) -> Table | None:
    """None if it is damaged. Raises `NewerStateError`."""
    try:
        table = codec.decode(stored.data)
        for seat in BOTH:
            view(table, seat)  # It may decode and still make no sense.
    except codec.NewerStateError:
        newer.note(table_id)
        raise
    except (codec.UnreadableStateError, LookupError, StopIteration) as error:
        logger.warning("Table %s is rebuilt: its state is unreadable (%s).", table_id, error)
        return None
    return table


def _due(table: Table) -> int:
    due, save_by = next_deadline(table), table.clock + SAVE_WITHIN_MS
    if due is None or (table.unsaved and save_by < due):
        due = save_by
    return table.opened_at + due
