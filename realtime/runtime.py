"""The running loop's one `Process`, started by the server or else by the first to need it."""

import asyncio
import contextlib
import contextvars
from collections.abc import Callable
from weakref import WeakKeyDictionary

from channels.layers import channel_layers
from django.conf import settings

from realtime import bus
from realtime.process import Process
from realtime.process.lease import others_running
from realtime.redis.cluster import ClusterLeases
from realtime.redis.layer import RedisLayer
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


async def current() -> Process | None:
    """None where it has not been started, as in a command."""
    started = _started.get(asyncio.get_running_loop())
    return await asyncio.shield(started) if started else None


async def hand_over() -> None:
    if process := await current():
        # With no other process to take the sockets, closing them slowly only delays the restart.
        await process.handover.run(paced=await others_running(process.store, process.lease.name))


async def stop() -> None:
    if process := await current():
        for finish in process.before_stop:
            await finish()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(STOP_WITHIN_S):
                await process.stop()
                for layer in _redis_layers():
                    await layer.flush()


async def is_running_anywhere() -> bool:
    """For a command: whether any server holds a lease in the site's Redis."""
    async with contextlib.aclosing(_open_leases()) as leases:
        return await others_running(leases)


def _open_leases() -> LeaseStore:
    in_redis = ClusterLeases if settings.SPEED_REDIS_CLUSTER else RedisLeases
    return in_redis(settings.REDIS_URL) if settings.REDIS_URL else MemoryLeases()


def _redis_layers() -> list[RedisLayer]:
    layers = (channel_layers[alias] for alias in settings.CHANNEL_LAYERS)
    return [layer for layer in layers if isinstance(layer, RedisLayer)]


async def _start() -> Process:
    process = Process(_open_leases(), channel_layers[bus.LAYER])
    process.on_reconnect += [layer.reconnect for layer in _redis_layers()]
    for extend in extensions:
        extend(process)
    await process.start()
    return process
