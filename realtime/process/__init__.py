"""One server process among the others: its lease, clock, sockets, jobs and bus."""

import contextlib
import logging
from collections.abc import Awaitable, Callable

from channels.layers import BaseChannelLayer

from realtime import incidents, metrics
from realtime.bus import EVERYONE, Bus
from realtime.clock import Clock
from realtime.errors import UnavailableError
from realtime.incidents import Kind
from realtime.process.handover import Handover
from realtime.process.jobs import Jobs
from realtime.process.lease import Lease
from realtime.process.scheduler import Scheduler
from realtime.redis.lease_stores import LeaseStore
from realtime.sockets.connections import Connections
from realtime.stalls import Stalls

logger = logging.getLogger(__name__)

RENEW_S = 0.5
FELT_STALL_MS, LONG_STALL_MS = 300, 1_000
TURNING_AWAY = "process.turning_away"


class Process:
    def __init__(self, store: LeaseStore, layer: BaseChannelLayer) -> None:
        self.store = store
        self.clock = Clock()
        self.lease = Lease(store, self.clock, self._interrupted)
        self.bus = Bus(layer, self.lease.process)
        self.scheduler = Scheduler()
        self.stalls = Stalls()
        self.connections = Connections()
        self.handover = Handover()
        self.jobs = Jobs(store)
        self.on_lease_lost: list[Callable[[], None]] = []
        self.on_lease_taken: list[Callable[[], None]] = []
        self.on_interruption: list[Callable[[], None]] = []
        """A process or the store was held up, though perhaps not until a lease lapsed."""
        self.interrupted_at = 0.0
        """The time of the last interruption. Taking a lease counts as one."""
        self.before_resuming: list[Callable[[], Awaitable[None]]] = []
        """Play stays paused for as long as one raises `UnavailableError`."""
        self.on_reconnect: list[Callable[[], Awaitable[None]]] = []
        """Run after an outage, by code that has its own connections to the store."""
        self.before_stop: list[Callable[[], Awaitable[None]]] = []
        """Run while the lease and the jobs are still alive. Each must limit its own time."""
        self.on_stop: list[Callable[[], Awaitable[None]]] = []
        self.bus.on(TURNING_AWAY, lambda _: self._interrupted())

    async def start(self) -> None:
        await self.bus.start()
        await self._keep_lease()
        self.jobs.keep_running(self.bus.keep_receiving)
        self.jobs.keep_running(self._watch_for_stalls)
        self.jobs.every(RENEW_S, self._keep_lease)

    async def stop(self) -> None:
        """End the lease, so that the others know at once."""
        self.lease.drop()
        await self.jobs.cancel()
        for stop in self.on_stop:
            await stop()
        with contextlib.suppress(UnavailableError):
            await self.lease.end()
        await self.bus.finish_sending()
        await self.store.aclose()

    def give_up_lease(self, reason: UnavailableError) -> None:
        """Pause this process's tables until the store answers again."""
        if self.lease.drop():
            logger.warning("Play is paused. %s", reason, extra={"incident": Kind.PAUSE})
            for callback in self.on_lease_lost:
                callback()

    async def renew_lease(self) -> None:
        """Renew now, which also reveals any outage since the last renewal."""
        try:
            if self.lease.held:
                await self.lease.renew()
        except UnavailableError as error:
            self.give_up_lease(error)

    def report_turning_away(self) -> None:
        """Tell every process that players cannot connect, so that no clock counts against them."""
        self._interrupted()
        self.bus.send(EVERYONE, {"type": TURNING_AWAY})

    async def _watch_for_stalls(self) -> None:
        await self.stalls.keep_watching(lambda: bool(self.connections.by_user), self._stalled)

    def _stalled(self, ms: float) -> None:
        metrics.LOOP_STALLS.observe(ms / 1000)
        if ms >= FELT_STALL_MS:
            incidents.note(Kind.STALL, ms=ms)
        if ms >= LONG_STALL_MS:
            metrics.count("long_stalls")

    def _interrupted(self) -> None:
        self.interrupted_at = self.clock.now()
        for callback in self.on_interruption:
            callback()

    async def _keep_lease(self) -> None:
        if self.lease.held:
            await self.renew_lease()
            return
        self.give_up_lease(UnavailableError("This process stood still for too long."))
        resuming = bool(self.lease.name)
        try:
            if resuming:
                await self.store.reconnect()
                for check in self.before_resuming:
                    await check()
            await self.lease.take()
        except UnavailableError as error:
            if not resuming:
                logger.warning("Play cannot start yet. %s", error)
            return
        self.interrupted_at = self.clock.now()
        if resuming:
            # Only now is the store's address known to lead to a server that takes writes.
            for reconnect in self.on_reconnect:
                await reconnect()
            logger.info("The store answers again. Play resumes.")
        for callback in self.on_lease_taken:
            callback()
