"""The running loop's one `Process`, started by the server or else by the first to need it."""

import asyncio
import contextlib
import contextvars
from collections.abc import Callable
from weakref import WeakKeyDictionary

from django.conf import settings

from realtime.clock import Clock
from realtime.process import Process
from realtime.process.lease import Lease
from realtime.redis.brokers import broker_for
from realtime.redis.cluster import ClusterLeases
from realtime.redis.lease_stores import LeaseStore, MemoryLeases, RedisLeases

STOP_WITHIN_S = 1.5

extensions: list[Callable[[Process], object]] = []
"""Called with each process as it starts, so that the apps can add their own work."""

_started: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Task[Process]] = WeakKeyDictionary()


async def start() -> Process:
    """Calling this again gives the same one."""
    loop = asyncio.get_running_loop()
    if loop not in _started:
        _started[loop] = loop.create_task(_start(), context=contextvars.Context())
    return await asyncio.shield(_started[loop])


async def hand_over() -> None:
    if started := _started.get(asyncio.get_running_loop()):
        process = await asyncio.shield(started)
        # With nobody to take the sockets, taking turns would only put off the next start.
        await process.handover.run(paced=await process.lease.others_running())


async def stop() -> None:
    if started := _started.get(asyncio.get_running_loop()):
        process = await asyncio.shield(started)
        for finish in process.before_stop:
            await finish()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(STOP_WITHIN_S):
                await process.stop()


async def is_running_anywhere() -> bool:
    """For a command: whether any server holds a lease in the site's Redis."""
    async with contextlib.aclosing(_open_leases()) as leases:
        return await Lease(leases, Clock()).others_running()


def _open_leases() -> LeaseStore:
    in_redis = ClusterLeases if settings.SPEED_REDIS_CLUSTER else RedisLeases
    return in_redis(settings.REDIS_URL) if settings.REDIS_URL else MemoryLeases()


async def _start() -> Process:
    broker = broker_for(settings.REDIS_URL, is_cluster=settings.SPEED_REDIS_CLUSTER)
    process = Process(_open_leases(), broker)
    for extend in extensions:
        extend(process)
    await process.start()
    return process
