"""Passes `lobby.notifications` on to this process's sockets."""

from msgspec import Struct

from lobby.notifications import CHANGED, FOR_EVERYONE
from realtime import bus
from realtime.process import Process

EVERYONE_GAP_MS = 500
"""What all pages show, such as the open games, is announced no more often by the whole site."""


class Changed(Struct, frozen=True, tag="changed"):
    pass


class Notifier:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._has_news_for_everyone = False
        process.bus.on(CHANGED, self._deliver)
        process.bus.on(FOR_EVERYONE, self._note_news_for_everyone)

    def _deliver(self, message: bus.Message) -> None:
        user_ids = [message["user"]] if "user" in message else None
        for socket in self._process.connections.sockets(user_ids):
            if not socket.at_table:
                socket.say(Changed())

    def _note_news_for_everyone(self, message: bus.Message) -> None:
        self._has_news_for_everyone = True

    async def announce(self) -> None:
        process = self._process
        if self._has_news_for_everyone and await process.store.take_turn(CHANGED, EVERYONE_GAP_MS):
            self._has_news_for_everyone = False
            process.bus.send(bus.EVERYONE, {"type": CHANGED})
