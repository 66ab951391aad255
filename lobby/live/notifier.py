"""Passes `lobby.notifications` on to this process's sockets."""

from msgspec import Struct

from lobby.notifications import CHANGED, FOR_EVERYONE
from realtime import bus
from realtime.process import Process

EVERYONE_GAP_MS = 500
"""The shortest gap between site-wide broadcasts, as for a change to the open games."""


class Changed(Struct, frozen=True, tag="changed"):
    pass


class Notifier:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._broadcast_pending = False
        process.bus.on(CHANGED, self._deliver)
        process.bus.on(FOR_EVERYONE, self._queue_broadcast)

    def _deliver(self, message: bus.Message) -> None:
        user_ids = [message["user"]] if "user" in message else None
        for socket in self._process.connections.sockets(user_ids):
            if not socket.at_table:
                socket.say(Changed())

    def _queue_broadcast(self, message: bus.Message) -> None:
        self._broadcast_pending = True

    async def announce(self) -> None:
        process = self._process
        if self._broadcast_pending and await process.store.try_lock(CHANGED, EVERYONE_GAP_MS):
            self._broadcast_pending = False
            process.bus.send(bus.EVERYONE, {"type": CHANGED})
