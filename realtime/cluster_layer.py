"""A channel layer on Redis Cluster's sharded pub/sub, which channels-redis cannot use.

A message goes only to the shard that its channel or group hashes to. As with channels-redis's
pub/sub layer, one that is sent while nobody is subscribed is lost.
"""

import asyncio
import contextlib
import secrets
from weakref import WeakKeyDictionary

import msgspec
from channels.layers import BaseChannelLayer
from redis.exceptions import ConnectionError as RedisConnectionError

from realtime import cluster
from realtime.bus import Message

PREFIX = "speed:bus:"
RETRY_S = 0.5
READ_S = 1


class _Connection:
    """A client belongs to one event loop."""

    def __init__(self, url: str) -> None:
        self.client = cluster.connect(url)
        self.queues: dict[str, asyncio.Queue[Message]] = {}
        self.listeners: dict[tuple[str, str], asyncio.Task[None]] = {}

    def listen(self, name: str, channel: str) -> None:
        if (name, channel) not in self.listeners:
            queue = self.queues.setdefault(channel, asyncio.Queue())
            self.listeners[name, channel] = asyncio.create_task(self._keep_listening(name, queue))

    async def _keep_listening(self, name: str, queue: asyncio.Queue[Message]) -> None:
        while True:
            with contextlib.suppress(*cluster.FAILURES):
                await self._listen(name, queue)
            await asyncio.sleep(RETRY_S)
            with contextlib.suppress(*cluster.FAILURES):
                await self.client.nodes_manager.initialize()

    async def _listen(self, name: str, queue: asyncio.Queue[Message]) -> None:
        """Until its slot moves. One subscription each, because reading several means polling."""
        pubsub = self.client.pubsub()
        try:
            await pubsub.ssubscribe(PREFIX + name)
            while True:
                news = await pubsub.get_sharded_message(timeout=READ_S)
                if news and news["type"] == "smessage":
                    queue.put_nowait(msgspec.msgpack.decode(news["data"]))
                elif news and news["type"] == "sunsubscribe":
                    return
        finally:
            await pubsub.aclose()


class ClusterChannelLayer(BaseChannelLayer):
    extensions = ["groups", "flush"]

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        self._connections = WeakKeyDictionary[asyncio.AbstractEventLoop, _Connection]()

    async def new_channel(self, prefix: str = "channel") -> str:
        channel = f"{prefix}.{secrets.token_hex(12)}"
        self._connection().listen(channel, channel)
        return channel

    async def send(self, channel: str, message: Message) -> None:
        try:
            await self._connection().client.spublish(
                PREFIX + channel, msgspec.msgpack.encode(message)
            )
        except cluster.FAILURES as error:
            raise RedisConnectionError(str(error)) from error  # Not all of them are a RedisError.

    async def receive(self, channel: str) -> Message:
        connection = self._connection()
        connection.listen(channel, channel)
        return await connection.queues[channel].get()

    async def group_add(self, group: str, channel: str) -> None:
        self._connection().listen(f"group:{group}", channel)

    async def group_discard(self, group: str, channel: str) -> None:
        if listener := self._connection().listeners.pop((f"group:{group}", channel), None):
            listener.cancel()

    async def group_send(self, group: str, message: Message) -> None:
        await self.send(f"group:{group}", message)

    async def flush(self) -> None:
        """The client stays, since the node that `url` names may be gone by now."""
        connection = self._connection()
        listeners, connection.listeners, connection.queues = connection.listeners.values(), {}, {}
        for listener in listeners:
            listener.cancel()
        await asyncio.gather(*listeners, return_exceptions=True)

    def _connection(self) -> _Connection:
        loop = asyncio.get_running_loop()
        if loop not in self._connections:
            self._connections[loop] = _Connection(self._url)
        return self._connections[loop]
