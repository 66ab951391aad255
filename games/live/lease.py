"""How the others know that this process still serves its sockets.

A seat is held under its process's lease. A lease that lapses is never renewed, and the seats under
it are `Lost`. That covers a killed worker, a restart, a Redis outage and a sleeping laptop:
a process that survives takes a new lease, and its sockets sit down again.
"""

import asyncio
import itertools
import secrets
from collections import deque
from collections.abc import Awaitable, Callable

from games.live.clock import Clock, local_ms
from games.live.stores.base import Pulse, Store, UnavailableError
from games.table.state import Table

LEASE_MS = 3_000
REMEMBERED_LAPSES = 64


def process_of(lease: str) -> str:
    return lease.partition(".")[0]


class Lease:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.process = secrets.token_hex(5)
        self.name = ""
        self.held = False
        self._store = store
        self._clock = clock
        self._numbers = itertools.count()
        self._running: frozenset[str] = frozenset()
        self._lapsed: deque[str] = deque(maxlen=REMEMBERED_LAPSES)
        self._asking = asyncio.Lock()

    async def take(self) -> None:
        await self.end()
        self.name = f"{self.process}.{next(self._numbers)}"
        await self._pulse(self._store.take_lease)
        self.held = True

    async def renew(self) -> None:
        await self._pulse(self._store.renew_lease)

    async def end(self) -> None:
        self.held = False
        if self.name:
            await self._store.end_lease(self.name)

    def in_doubt(self, table: Table) -> list[str]:
        """The leases at `table` that were not running at the last look. They may just be new."""
        return [s.lease for s in table.seats if s.lease and s.lease not in self._running]

    async def lapsed(self, table: Table) -> frozenset[str]:
        if unknown := [name for name in self.in_doubt(table) if name not in self._lapsed]:
            await self.renew()
            self._lapsed.extend({*unknown} - self._running - {*self._lapsed})
        return frozenset(self.in_doubt(table))

    async def _pulse(self, ask: Callable[[str, int], Awaitable[Pulse]]) -> None:
        async with self._asking:
            asked_at = local_ms()
            now, self._running = await ask(self.name, LEASE_MS)
            self._clock.set(now, asked_at, local_ms())
        if self.name not in self._running:
            raise UnavailableError("This process's lease has lapsed.")
