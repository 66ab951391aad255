"""How the others know that this process still serves its sockets.

A seat is held under its process's lease. A lease that lapses is never renewed, and its seats are
free. That covers a killed worker, a restart, a Redis outage and a sleeping laptop: a process that
survives takes a new lease, and its sockets take their seats again.
"""

import asyncio
import itertools
import secrets
from collections import deque
from collections.abc import Awaitable, Callable, Collection

from realtime.clock import Clock, local_ms
from realtime.errors import UnavailableError
from realtime.redis.lease_stores import JOB, MAX_GAP_MS, Among, LeaseReport, LeaseStore

LEASE_MS = 3_000
JUST_NOW_MS = 100
REMEMBERED_LAPSES = 64


def process_of(lease: str) -> str:
    return lease.partition(".")[0]


async def others_running(store: LeaseStore, own_lease: str = "") -> bool:
    """This reads the whole site's leases, so it is only for a stop or a restore."""
    try:
        report = await store.renew_lease(own_lease, LEASE_MS)
    except UnavailableError:
        return False
    return any(not name.startswith(JOB) for name in report.leases - {own_lease})


class Lease:
    def __init__(self, store: LeaseStore, clock: Clock, on_late: Callable[[], None]) -> None:
        """`on_late` is called whenever a renewal is found to be late, in any process."""
        self.process = secrets.token_hex(5)
        self.name = ""
        self._held_until: float | None = None
        self._store = store
        self._clock = clock
        self._on_late = on_late
        self._asked_at = self._answered_at = 0.0
        self._numbers = itertools.count()
        self._running: frozenset[str] = frozenset()
        """Only among the leases that this process has asked about."""
        self._lapsed: deque[str] = deque(maxlen=REMEMBERED_LAPSES)
        self._asking = asyncio.Lock()

    @property
    def held(self) -> bool:
        """By the local clock, so a process that wakes from a suspension knows at once."""
        return self._held_until is not None and local_ms() < self._held_until

    @property
    def was_just_renewed(self) -> bool:
        return local_ms() - self._answered_at < JUST_NOW_MS

    @property
    def is_overdue(self) -> bool:
        """If so, the next renewal will find that this process or the store was held up."""
        return local_ms() - self._answered_at > MAX_GAP_MS

    def drop(self) -> bool:
        """Stop using the lease. False if that was done already."""
        was_in_use, self._held_until = self._held_until is not None, None
        return was_in_use

    async def take(self) -> None:
        await self.end()
        self.name = f"{self.process}.{next(self._numbers)}"
        self._held_until = await self._ask_store(self._store.take_lease)

    async def renew(self, asking_about: Collection[str] = ()) -> None:
        until = await self._ask_store(self._store.renew_lease, asking_about)
        if self._held_until is not None:
            self._held_until = until

    async def end(self) -> None:
        self.drop()
        if self.name:
            await self._store.end_lease(self.name)

    def unconfirmed(self, names: Collection[str]) -> list[str]:
        """Those of these leases that were not running at the last renewal. They may just be new."""
        return [name for name in names if name not in self._running]

    def unknown(self, names: Collection[str]) -> list[str]:
        """Those that are unconfirmed, and not known to have lapsed."""
        return [name for name in names if name not in self._running and name not in self._lapsed]

    async def ask_about(self, names: Collection[str]) -> None:
        """Afterwards, those that are unconfirmed have lapsed."""
        if unknown := self.unknown(names):
            await self.renew(unknown)
            self._lapsed.extend(self.unknown(unknown))

    async def _ask_store(
        self, ask: Callable[[str, int, Among], Awaitable[LeaseReport]], about: Collection[str] = ()
    ) -> float:
        """Gives the local time until which the lease is sure to run."""
        async with self._asking:
            asked_at = local_ms()
            among = {self.name, *self._running, *about}
            now, self._running, any_late = await ask(self.name, LEASE_MS, among)
            self._answered_at = answered_at = local_ms()
            gap, self._asked_at = answered_at - self._asked_at, asked_at
            if self._clock.set(now, asked_at, answered_at) and self._held_until is not None:
                self._running -= {self.name}
                self._held_until = 0
                raise UnavailableError("The clock has jumped.")
        if self.name not in self._running:
            raise UnavailableError("This process's lease has lapsed.")
        # Not `held`: an answer may come after the local deadline, and still extend the lease.
        if self._held_until is not None and (any_late or gap > MAX_GAP_MS):
            self._on_late()
        return asked_at + LEASE_MS
