"""How the others know that this process still serves its sockets.

Whatever a socket holds, it holds under its process's lease. A lease that lapses is never renewed,
and all that was held under it is free. That covers a killed worker, a restart, a Redis outage and
a sleeping laptop: a process that survives takes a new lease, and its sockets start again under it.
"""

import asyncio
import itertools
import secrets
from collections import deque
from collections.abc import Awaitable, Callable, Collection

from realtime.clock import Clock, local_ms
from realtime.errors import UnavailableError
from realtime.lease_stores import LeaseStore, Pulse

LEASE_MS = 3_000
REMEMBERED_LAPSES = 64


def process_of(lease: str) -> str:
    return lease.partition(".")[0]


class Lease:
    def __init__(self, store: LeaseStore, clock: Clock) -> None:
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

    def in_doubt(self, names: Collection[str]) -> list[str]:
        """Those of these leases that were not running at the last look. They may just be new."""
        return [name for name in names if name not in self._running]

    async def lapsed(self, names: Collection[str]) -> frozenset[str]:
        if unknown := [name for name in self.in_doubt(names) if name not in self._lapsed]:
            await self.renew()
            self._lapsed.extend({*unknown} - self._running - {*self._lapsed})
        return frozenset(self.in_doubt(names))

    async def _pulse(self, ask: Callable[[str, int], Awaitable[Pulse]]) -> None:
        async with self._asking:
            asked_at = local_ms()
            now, self._running = await ask(self.name, LEASE_MS)
            self._clock.set(now, asked_at, local_ms())
        if self.name not in self._running:
            raise UnavailableError("This process's lease has lapsed.")
