"""Messages between processes, by topic, so that each hears only of its own players and tables.

Delivery is not promised: whoever depends on a message also has a slower way to find out.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias

import msgspec
from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import transaction

from realtime import metrics
from realtime.errors import UnavailableError
from realtime.redis.brokers import Broker, Letter, Topics, broker_for

logger = logging.getLogger(__name__)

Message: TypeAlias = dict[str, Any]

EVERYONE = "everyone"
"""Only for what does not come more often as the site grows."""
ANYONE = "anyone"
"""For `tell`: this process if it is a server, and otherwise all that are."""
DROPPED = metrics.DROPPED
BACKLOG = 10_000
RETRY_S = 0.5
SEND_WITHIN_S = 1

_sending: dict["Bus", asyncio.AbstractEventLoop] = {}


def user_topic(user_id: int) -> str:
    return f"user:{user_id}"


class Bus:
    def __init__(self, broker: Broker, process: str) -> None:
        self._handlers: dict[str, list[Callable[[Message], None]]] = {}
        self._broker = broker
        self._process = process
        self._topics = Topics()
        self._listening: asyncio.Task[None] | None = None
        self._outgoing: list[Letter] = []
        self._has_outgoing = asyncio.Event()
        for topic in (process, EVERYONE):
            self.listen(topic)

    def on(self, message_type: str, handler: Callable[[Message], None]) -> None:
        self._handlers.setdefault(message_type, []).append(handler)

    def listen(self, topic: str) -> Callable[[], None]:
        """Gives the function that stops it, to be called once."""
        self._topics.add(topic)
        return partial(self._topics.remove, topic)

    def send(self, topic: str, message: Message) -> None:
        """To every process that listens, this one included. Each listens to its own name."""
        if topic == ANYONE or topic in self._topics.wanted:
            asyncio.get_running_loop().call_soon(self._handle, message)
        if topic in (ANYONE, self._process):
            return
        if len(self._outgoing) >= BACKLOG:
            metrics.count(DROPPED)
        else:
            self._outgoing.append((topic, encode(self._process, message)))
            self._has_outgoing.set()

    async def reconnect(self) -> None:
        """A replica accepts publishers and subscribers, so no error tells of a failover."""
        await self._broker.reconnect()
        if self._listening:
            self._listening.cancel()

    async def keep_sending(self) -> None:
        _sending[self] = asyncio.get_running_loop()
        try:
            while await self._has_outgoing.wait():
                self._has_outgoing.clear()
                letters, self._outgoing = self._outgoing, []
                await _publish(self._broker, letters)
        finally:
            del _sending[self]

    async def keep_receiving(self) -> None:
        while True:
            async with asyncio.TaskGroup() as tasks:
                self._listening = tasks.create_task(self._receive_until_failure())

    async def aclose(self) -> None:
        """What was sent last still goes."""
        letters, self._outgoing = self._outgoing, []
        await _publish_and_close(self._broker, letters)

    async def _receive_until_failure(self) -> None:
        with contextlib.suppress(UnavailableError):
            # Opens the connection for sending now. Later there may be no file left for it.
            await self._broker.publish([(self._process, encode(self._process, {}))])
        with contextlib.suppress(UnavailableError):
            await self._broker.listen(self._topics, self._receive)
        await asyncio.sleep(RETRY_S)

    def _receive(self, data: bytes) -> None:
        sender, message = msgspec.msgpack.decode(data)
        if sender != self._process:
            self._handle(message)

    def _handle(self, message: Message) -> None:
        try:
            for handler in self._handlers.get(message["type"], ()):
                handler(message)
        except Exception:
            metrics.count(DROPPED)
            logger.exception("A message from another process could not be handled.")


def tell(topic: str, message: Message) -> None:
    """From synchronous code, once the current transaction has committed."""
    transaction.on_commit(partial(_send_from_thread, [(topic, message)]))


def tell_users(user_ids: Iterable[int], kind: str) -> None:
    """Like `tell`, for each process that has a socket of theirs. A message names its `user`."""
    messages = [(user_topic(pk), {"type": kind, "user": pk}) for pk in set(user_ids)]
    transaction.on_commit(partial(_send_from_thread, messages))


def _send_from_thread(messages: list[tuple[str, Message]]) -> None:
    def send_all(bus: Bus) -> None:
        for topic, message in messages:
            bus.send(topic, message)

    for bus, loop in tuple(_sending.items()):
        if loop.is_running():
            loop.call_soon_threadsafe(send_all, bus)
            return
    # A management command, say.
    broker = broker_for(settings.REDIS_URL, is_cluster=settings.SPEED_REDIS_CLUSTER)
    letters = [(EVERYONE if to == ANYONE else to, encode("", each)) for to, each in messages]
    async_to_sync(_publish_and_close)(broker, letters)


def encode(sender: str, message: Message) -> bytes:
    return msgspec.msgpack.encode((sender, message))


async def _publish(broker: Broker, letters: list[Letter]) -> None:
    try:
        async with asyncio.timeout(SEND_WITHIN_S):
            await broker.publish(letters)
    except (UnavailableError, TimeoutError):
        metrics.count(DROPPED, len(letters))


async def _publish_and_close(broker: Broker, letters: list[Letter]) -> None:
    if letters:
        await _publish(broker, letters)
    await broker.aclose()
