"""Messages between processes, by topic, so that each hears only of its own players and tables.

A topic is a group in a channel layer, and each process has one channel for all its sockets.
Delivery is not promised: whoever depends on a message also has a slower way to find out.
"""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable
from functools import partial
from typing import Any, TypeAlias

from asgiref.sync import async_to_sync
from channels.layers import BaseChannelLayer, InMemoryChannelLayer, channel_layers
from django.db import transaction

from realtime import metrics

logger = logging.getLogger(__name__)

Message: TypeAlias = dict[str, Any]

LAYER = "bus"
"""Its alias in CHANNEL_LAYERS."""
EVERYONE = "everyone"
"""Only for messages that do not get more frequent as the site grows."""
ANYONE = "anyone"
"""For `tell`: this process if it is a server, and otherwise every server."""

_running: dict["Bus", asyncio.AbstractEventLoop] = {}


def user_topic(user_id: int) -> str:
    return f"user:{user_id}"


class InMemoryLayer(InMemoryChannelLayer):
    group_name_regex = re.compile(".+")  # Topics have colons.

    def _clean_expired(self) -> None:
        """The stock layer ends a membership after a day, or when a message waits for a minute."""


class Bus:
    def __init__(self, layer: BaseChannelLayer, process: str) -> None:
        self._handlers: dict[str, list[Callable[[Message], None]]] = {}
        self._layer = layer
        self._process = process
        self._listeners = Counter([process, EVERYONE])
        self._calls: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        self._channel = await self._layer.new_channel()
        _running[self] = asyncio.get_running_loop()
        for topic in self._listeners:
            self._call(self._layer.group_add(topic, self._channel))

    def on(self, message_type: str, handler: Callable[[Message], None]) -> None:
        self._handlers.setdefault(message_type, []).append(handler)

    def listen(self, topic: str) -> Callable[[], None]:
        """Gives the function that stops it, to be called once."""
        self._listeners[topic] += 1
        if self._listeners[topic] == 1 and self in _running:
            self._call(self._layer.group_add(topic, self._channel))
        return partial(self._stop_listening, topic)

    def send(self, topic: str, message: Message) -> None:
        """To every process that listens, this one included. Each listens to its own name."""
        if topic in (ANYONE, self._process):
            asyncio.get_running_loop().call_soon(self._handle, message)
        else:
            self._call(self._layer.group_send(topic, message))

    async def keep_receiving(self) -> None:
        try:
            while True:
                self._handle(await self._layer.receive(self._channel))
        except asyncio.CancelledError:
            del _running[self]  # The layer has deleted the channel.
            raise

    async def finish_sending(self) -> None:
        await asyncio.gather(*self._calls, return_exceptions=True)

    def _stop_listening(self, topic: str) -> None:
        self._listeners[topic] -= 1
        if not self._listeners[topic]:
            del self._listeners[topic]
            if self in _running:
                self._call(self._layer.group_discard(topic, self._channel))

    def _call(self, call: Coroutine[Any, Any, None]) -> None:
        """Tasks start in order, and none waits for the last, so the layer can batch them."""
        task = asyncio.create_task(call)
        self._calls.add(task)
        task.add_done_callback(self._calls.remove)

    def _handle(self, message: Message) -> None:
        try:
            for handler in self._handlers.get(message["type"], ()):
                handler(message)
        except Exception:
            metrics.count(metrics.DROPPED)
            logger.exception("A message from another process could not be handled.")


def tell(topic: str, message: Message) -> None:
    """From synchronous code, once the current transaction has committed."""
    transaction.on_commit(partial(_send_from_thread, [(topic, message)]))


def tell_users(user_ids: Iterable[int], kind: str) -> None:
    """Like `tell`, for each process that has a socket of theirs. A message names its `user`."""
    messages = [(user_topic(pk), {"type": kind, "user": pk}) for pk in set(user_ids)]
    transaction.on_commit(partial(_send_from_thread, messages))


def _send_from_thread(messages: list[tuple[str, Message]]) -> None:
    for bus, loop in tuple(_running.items()):
        if loop.is_running():
            loop.call_soon_threadsafe(_send_all, bus, messages)
            return
    async_to_sync(_send_from_command)(messages)


def _send_all(bus: Bus, messages: list[tuple[str, Message]]) -> None:
    for topic, message in messages:
        bus.send(topic, message)


async def _send_from_command(messages: list[tuple[str, Message]]) -> None:
    send = channel_layers[LAYER].group_send
    await asyncio.gather(*(send(EVERYONE if to == ANYONE else to, each) for to, each in messages))
