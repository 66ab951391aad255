"""The in-process store, for a machine without Redis. It dies with the process."""

from collections.abc import Callable, Sequence

from games.live.stores.base import Stored, Write
from realtime.lease_stores import MemoryLeases, wall_ms


class MemoryStore(MemoryLeases):
    def __init__(self, clock: Callable[[], float] = wall_ms) -> None:
        super().__init__(clock)
        self._tables: dict[str, Stored] = {}
        self._due: dict[str, int] = {}

    async def load(self, table_id: str) -> Stored | None:
        return self._tables.get(table_id)

    async def commit(
        self, table_id: str, expected: bytes | None, new: Stored | None, due: int
    ) -> bool:
        if self._revision(table_id) != expected:
            return False
        if new is None:
            self._tables.pop(table_id, None)
            self._due.pop(table_id, None)
        else:
            self._tables[table_id] = new
            self._due[table_id] = due
        return True

    async def commit_all(self, writes: Sequence[Write]) -> Sequence[bool]:
        return [await self.commit(*write) for write in writes]

    async def revisions(self, table_ids: Sequence[str]) -> list[bytes | None]:
        return [self._revision(table_id) for table_id in table_ids]

    async def overdue(self, before: int, limit: int = -1) -> list[str]:
        found = [table_id for table_id, due in self._due.items() if due <= before]
        return found if limit < 0 else found[:limit]

    def _revision(self, table_id: str) -> bytes | None:
        stored = self._tables.get(table_id)
        return stored.revision if stored else None
