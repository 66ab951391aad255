"""What carries the bus: Redis's pub/sub, a cluster's sharded pub/sub, or memory.

Channels' Redis layer has no sharded pub/sub, spends a round trip on each message, and fails when a
subscription meets a reconnection, which a topic for each player would make common.
"""

import asyncio
from collections.abc import Callable, Collection, Sequence
from typing import Any, Protocol, TypeAlias

from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection, parse_url
from redis.exceptions import MovedError

from realtime.errors import UnavailableError
from realtime.redis import client, cluster

Letter: TypeAlias = tuple[str, bytes]
"""A topic, and a message for it."""
Deliver: TypeAlias = Callable[[bytes], None]


class Topics:
    """Those that a process listens to, and which of them its broker has yet to see to."""

    def __init__(self) -> None:
        self.wanted: dict[str, int] = {}
        """With how many ask for each."""
        self._changed: set[str] = set()
        self._any_changed = asyncio.Event()

    def add(self, topic: str) -> None:
        self.wanted[topic] = self.wanted.get(topic, 0) + 1
        self.look_again([topic])

    def remove(self, topic: str) -> None:
        self.wanted[topic] -= 1
        if not self.wanted[topic]:
            del self.wanted[topic]
            self.look_again([topic])

    def look_again(self, topics: Collection[str]) -> None:
        self._changed.update(topics)
        self._any_changed.set()

    async def changes(self) -> set[str]:
        await self._any_changed.wait()
        self._any_changed.clear()
        changed, self._changed = self._changed, set()
        return changed


class Broker(Protocol):
    """Any failure is an `UnavailableError`."""

    async def publish(self, letters: Sequence[Letter]) -> None: ...

    async def listen(self, topics: Topics, deliver: Deliver) -> None:
        """Until it fails or is cancelled."""

    async def reconnect(self) -> None: ...

    async def aclose(self) -> None: ...


class MemoryBroker:
    def __init__(self) -> None:
        self._listeners: dict[Topics, Deliver] = {}

    async def publish(self, letters: Sequence[Letter]) -> None:
        for topic, message in letters:
            for topics, deliver in self._listeners.items():
                if topic in topics.wanted:
                    deliver(message)

    async def listen(self, topics: Topics, deliver: Deliver) -> None:
        self._listeners[topics] = deliver
        try:
            while True:
                await topics.changes()
        finally:
            del self._listeners[topics]

    async def reconnect(self) -> None:
        """There is no connection to make."""

    async def aclose(self) -> None:
        """There is no connection to close."""


class RedisBroker:
    subscribe, unsubscribe = "SUBSCRIBE", "UNSUBSCRIBE"

    def __init__(self, url: str) -> None:
        self._url = url
        self._redis = client.connect(url)
        # Pub/sub ignores the database number, so this keeps two sites on one Redis apart.
        self.prefix = f"speed:bus:{parse_url(url).get('db', 0)}:"

    async def publish(self, letters: Sequence[Letter]) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for topic, message in letters:
            pipeline.publish(self.prefix + topic, message)
        await client.call(pipeline.execute())

    async def listen(self, topics: Topics, deliver: Deliver) -> None:
        await _Listener(self, topics, deliver).run()

    async def reconnect(self) -> None:
        await client.reconnect(self._redis, self._url)

    async def aclose(self) -> None:
        await self._redis.aclose()

    async def node_of(self, topic: str) -> tuple[tuple[str, Any], ...]:
        """How its connection differs from the URL's."""
        return ()

    def connection_to(self, node: tuple[tuple[str, Any], ...]) -> AbstractConnection:
        options: dict[str, Any] = {**parse_url(self._url), **dict(node)}
        pool = ConnectionPool(**options | {"socket_timeout": None, "protocol": 2})
        connection: AbstractConnection = pool.make_connection()  # type: ignore[no-untyped-call]
        return connection

    def note_moved(self) -> None:
        """A node has said that a topic is not its own."""


class ClusterBroker(RedisBroker):
    """A message goes only to the shard that its topic hashes to."""

    subscribe, unsubscribe = "SSUBSCRIBE", "SUNSUBSCRIBE"

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._cluster = cluster.connect(url)
        self._knows_slots = False

    async def publish(self, letters: Sequence[Letter]) -> None:
        pipeline = self._cluster.pipeline()
        for topic, message in letters:
            pipeline.execute_command("SPUBLISH", self.prefix + topic, message)
        await cluster.call(pipeline.execute())

    async def reconnect(self) -> None:
        """The client stays, since the node that the URL names may be gone by now."""
        self._knows_slots = False

    async def aclose(self) -> None:
        await self._cluster.aclose()

    async def node_of(self, topic: str) -> tuple[tuple[str, Any], ...]:
        if not self._knows_slots:
            self._knows_slots = True
            await self._cluster.nodes_manager.initialize()
        node = self._cluster.get_node_from_key(self.prefix + topic)
        assert node
        return ("host", node.host), ("port", node.port)

    def note_moved(self) -> None:
        self._knows_slots = False


class _Listener:
    """One connection to each node. If any fails they all end, so none is ever half made."""

    def __init__(self, broker: RedisBroker, topics: Topics, deliver: Deliver) -> None:
        self._broker = broker
        self._topics = topics
        self._deliver = deliver
        self._connections: dict[object, AbstractConnection] = {}
        self._joined: dict[str, AbstractConnection] = {}

    async def run(self) -> None:
        self._topics.look_again(self._topics.wanted)
        try:
            async with asyncio.TaskGroup() as readers:
                while True:
                    for topic in await self._topics.changes():
                        await self._see_to(topic, readers)
        except* cluster.FAILURES as errors:
            self._broker.note_moved()
            raise UnavailableError(f"Redis stopped sending: {errors.exceptions[0]}") from None
        finally:
            for connection in self._connections.values():
                await connection.disconnect(nowait=True)

    async def _see_to(self, topic: str, readers: asyncio.TaskGroup) -> None:
        broker, is_wanted = self._broker, topic in self._topics.wanted
        if is_wanted and topic not in self._joined:
            node = await broker.node_of(topic)
            if node not in self._connections:
                self._connections[node] = connection = broker.connection_to(node)
                async with asyncio.timeout(client.TIMEOUT_S):
                    await connection.connect()  # type: ignore[no-untyped-call]
                readers.create_task(self._read(connection))
            self._joined[topic] = self._connections[node]
            await self._joined[topic].send_command(broker.subscribe, broker.prefix + topic)
        elif not is_wanted and topic in self._joined:
            await self._joined.pop(topic).send_command(broker.unsubscribe, broker.prefix + topic)

    async def _read(self, connection: AbstractConnection) -> None:
        while True:
            try:
                kind, channel, message = await connection.read_response()
            except MovedError as error:
                prefix = self._broker.prefix
                self._rejoin([t for t in self._joined if cluster.slot(prefix + t) == error.slot_id])
                continue
            if kind in (b"message", b"smessage"):
                self._deliver(message)
            elif kind == b"sunsubscribe":  # Unasked, if its slot has moved.
                self._rejoin([channel.decode().removeprefix(self._broker.prefix)])

    def _rejoin(self, topics: list[str]) -> None:
        if lost := [topic for topic in topics if self._joined.pop(topic, None)]:
            self._broker.note_moved()
            self._topics.look_again(lost)


def broker_for(url: str, *, is_cluster: bool) -> Broker:
    if not url:
        return MemoryBroker()
    return ClusterBroker(url) if is_cluster else RedisBroker(url)
