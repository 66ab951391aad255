"""The in-process store, for a machine without Redis. It dies with the process."""

import time
from collections.abc import Callable, Sequence

from games.live.stores.base import Pulse, Stored


class MemoryStore:
    def __init__(self, clock: Callable[[], float] = lambda: time.time() * 1000) -> None:
        self._clock = clock
        self._tables: dict[str, Stored] = {}
        self._due: dict[str, int] = {}
        self._leases: dict[str, float] = {}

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

    async def revisions(self, table_ids: Sequence[str]) -> list[bytes | None]:
        return [self._revision(table_id) for table_id in table_ids]

    async def overdue(self, before: int) -> list[str]:
        return [table_id for table_id, due in self._due.items() if due <= before]

    async def take_lease(self, lease: str, ms: int) -> Pulse:
        self._leases[lease] = self._clock() + ms
        return await self.renew_lease(lease, ms)

    async def renew_lease(self, lease: str, ms: int) -> Pulse:
        now = self._clock()
        self._leases = {name: ends for name, ends in self._leases.items() if ends > now}
        if lease in self._leases:
            self._leases[lease] = now + ms
        return Pulse(now, frozenset(self._leases))

    async def end_lease(self, lease: str) -> None:
        self._leases.pop(lease, None)

    async def aclose(self) -> None:
        """There is no connection to close."""

    def _revision(self, table_id: str) -> bytes | None:
        stored = self._tables.get(table_id)
        return stored.revision if stored else None
