"""Messages between processes, through the channel layer.

Each process listens on one channel for all its sockets. Delivery is not promised: whoever depends
on a message also has a slower way to find out.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from typing import Any, TypeAlias

from asgiref.sync import async_to_sync
from channels.layers import BaseChannelLayer, get_channel_layer
from django.db import transaction
from redis.exceptions import RedisError

from realtime import metrics

logger = logging.getLogger(__name__)

Message: TypeAlias = dict[str, Any]

EVERYONE = "everyone"
DROPPED = metrics.DROPPED
BACKLOG = 10_000
RETRY_S = 0.5
SEND_WITHIN_S = 1
REJOIN_S = 3_600
"""The in-process layer forgets a group's members after a day."""


class Bus:
    def __init__(self, layer: BaseChannelLayer, process: str) -> None:
        self.handlers: dict[str, Callable[[Message], None]] = {}
        self._layer = layer
        self._process = process
        self._reconnect = asyncio.Event()
        self._outgoing: asyncio.Queue[tuple[str, Message]] = asyncio.Queue(BACKLOG)

    def send(self, process: str, message: Message) -> None:
        """Send to one process, or to `EVERYONE`, this one included."""
        if self._outgoing.full():
            metrics.count(DROPPED)
        else:
            self._outgoing.put_nowait((process, message))

    def reconnect(self) -> None:
        """A replica accepts publishers and subscribers, so no error tells of a failover."""
        self._reconnect.set()

    async def keep_sending(self) -> None:
        while True:
            await _send(self._layer, *await self._outgoing.get())

    async def keep_receiving(self) -> None:
        while True:
            channel = await self._subscribe()
            async with asyncio.TaskGroup() as tasks:
                receiving = tasks.create_task(self._receive(channel))
                await self._stay_in_groups(channel)
                # This closes the layer's connections. It comes first because a receiver that is
                # cancelled would otherwise unsubscribe, over a connection that may be dead.
                with contextlib.suppress(RedisError, OSError):
                    async with asyncio.timeout(SEND_WITHIN_S):
                        await self._layer.flush()
                receiving.cancel()

    async def _stay_in_groups(self, channel: str) -> None:
        """Until it is time to reconnect."""
        while not self._reconnect.is_set():
            try:
                await asyncio.wait_for(self._reconnect.wait(), REJOIN_S)
            except TimeoutError:
                await self._join_groups(channel)
        self._reconnect.clear()

    async def _subscribe(self) -> str:
        while True:
            try:
                channel = await self._layer.new_channel()
                await self._join_groups(channel)
                # Opens the connection for sending now. Later there may be no file left for it.
                await self._layer.group_send(self._process, {"type": "hello"})
            except (RedisError, OSError):
                await asyncio.sleep(RETRY_S)
            else:
                return channel

    async def _join_groups(self, channel: str) -> None:
        for group in (self._process, EVERYONE):
            await self._layer.group_add(group, channel)

    async def _receive(self, channel: str) -> None:
        while True:
            message = await self._layer.receive(channel)
            try:
                if handler := self.handlers.get(message["type"]):
                    handler(message)
            except Exception:
                metrics.count(DROPPED)
                logger.exception("A message from another process could not be handled.")


def broadcast(message: Message) -> None:
    """From synchronous code: tell every process, once the current transaction has committed."""
    if layer := get_channel_layer():
        transaction.on_commit(lambda: async_to_sync(_send)(layer, EVERYONE, message))


async def _send(layer: BaseChannelLayer, group: str, message: Message) -> None:
    try:
        async with asyncio.timeout(SEND_WITHIN_S):
            await layer.group_send(group, message)
    except (RedisError, OSError):
        metrics.count(DROPPED)
    except Exception:
        metrics.count(DROPPED)
        raise
