"""Messages between processes, through the channel layer.

Each process listens on one channel of its own. Delivery is not promised: whoever depends on a
message also has a slower way to find out.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, TypeAlias

from channels.layers import BaseChannelLayer
from redis.exceptions import RedisError

logger = logging.getLogger(__name__)

Message: TypeAlias = dict[str, Any]

BACKLOG = 10_000
RETRY_S = 0.5


class Relay:
    def __init__(self, layer: BaseChannelLayer, process: str) -> None:
        self.handlers: dict[str, Callable[[Message], None]] = {}
        self._layer = layer
        self._process = process
        self._outgoing: asyncio.Queue[tuple[str, Message]] = asyncio.Queue(BACKLOG)

    def send(self, process: str, message: Message) -> None:
        if not self._outgoing.full():
            self._outgoing.put_nowait((process, message))

    async def keep_sending(self) -> None:
        while True:
            process, message = await self._outgoing.get()
            try:
                await self._layer.send(_channel(process), message)
            except (RedisError, OSError):
                logger.debug("A message to process %s was dropped.", process)

    async def keep_receiving(self) -> None:
        while True:
            try:
                message = await self._layer.receive(_channel(self._process))
                if handler := self.handlers.get(message["type"]):
                    handler(message)
            except (RedisError, OSError):
                await asyncio.sleep(RETRY_S)
            except Exception:
                logger.exception("A relayed message could not be handled.")


def _channel(process: str) -> str:
    return f"speed.process.{process}"
