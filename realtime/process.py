"""One server process among the others: its lease, clock, sockets, jobs and bus."""

import contextlib
import logging
from collections.abc import Awaitable, Callable

from channels.layers import BaseChannelLayer

from realtime import metrics
from realtime.bus import Bus
from realtime.clock import Clock
from realtime.connections import Connections
from realtime.errors import UnavailableError
from realtime.jobs import Jobs
from realtime.lease import Lease
from realtime.lease_stores import LeaseStore

logger = logging.getLogger(__name__)

RENEW_S = 0.5
LOG_COUNTS_S = 60


class Process:
    def __init__(self, store: LeaseStore, layer: BaseChannelLayer) -> None:
        self.store = store
        self.clock = Clock()
        self.lease = Lease(store, self.clock)
        self.bus = Bus(layer, self.lease.process)
        self.connections = Connections()
        self.jobs = Jobs(store)
        self.on_lease_lost: list[Callable[[], None]] = []
        self.on_lease_taken: list[Callable[[], None]] = []
        self.on_database_outage: list[Callable[[], None]] = []
        """Called again and again for as long as no new socket could be let in."""
        self.on_stop: list[Callable[[], Awaitable[None]]] = []

    async def start(self) -> None:
        await self._keep_lease()
        self.jobs.keep_running(self.bus.keep_receiving)
        self.jobs.keep_running(self.bus.keep_sending)
        self.jobs.every(LOG_COUNTS_S, metrics.log_increases)
        self.jobs.every(RENEW_S, self._keep_lease)

    async def stop(self) -> None:
        """End the lease, so that the others know at once."""
        self.lease.held = False
        await self.jobs.cancel()
        for stop in self.on_stop:
            await stop()
        with contextlib.suppress(UnavailableError):
            await self.lease.end()
        await self.store.aclose()

    def give_up_lease(self, reason: UnavailableError) -> None:
        """Until the store answers again."""
        if self.lease.held:
            self.lease.held = False
            logger.warning("Play is paused. %s", reason)
            for callback in self.on_lease_lost:
                callback()

    async def _keep_lease(self) -> None:
        try:
            if self.lease.held:
                await self.lease.renew()
                return
            resuming = bool(self.lease.name)
            await self.lease.take()
        except UnavailableError as error:
            self.give_up_lease(error)
            return
        if resuming:
            logger.info("The store answers again. Play resumes.")
        for callback in self.on_lease_taken:
            callback()
