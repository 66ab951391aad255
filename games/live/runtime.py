"""This process's one arbiter, started by the server or else by the first to need it."""

import asyncio
import contextlib
import contextvars
from collections.abc import Callable
from weakref import WeakKeyDictionary

from channels.layers import get_channel_layer
from django.conf import settings

from games.live.arbiter import Arbiter
from games.live.stores.base import Store
from games.live.stores.memory import MemoryStore
from games.live.stores.redis import RedisStore
from games.live.warden import Warden

STOP_WITHIN_S = 1.5

extensions: list[Callable[[Arbiter], None]] = []
"""Called with each arbiter as it starts, so that the layers above can add their own work."""

_arbiters: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Task[Arbiter]] = WeakKeyDictionary()


async def start() -> Arbiter:
    """The running loop's arbiter. Calling this again gives the same one."""
    loop = asyncio.get_running_loop()
    if loop not in _arbiters:
        _arbiters[loop] = loop.create_task(_start(), context=contextvars.Context())
    return await asyncio.shield(_arbiters[loop])


async def stop() -> None:
    if started := _arbiters.get(asyncio.get_running_loop()):
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(STOP_WITHIN_S):
                await (await started).stop()


async def _start() -> Arbiter:
    store: Store = RedisStore(settings.REDIS_URL) if settings.REDIS_URL else MemoryStore()
    layer = get_channel_layer()
    assert layer, "CHANNEL_LAYERS is not set"
    arbiter = Arbiter(store, layer)
    Warden(arbiter).start()
    for extend in extensions:
        extend(arbiter)
    await arbiter.start()
    return arbiter
