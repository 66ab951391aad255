"""Passes `lobby.notifications` on to this process's sockets."""

from msgspec import Struct

from lobby.notifications import CHANGED
from realtime.bus import Message
from realtime.process import Process


class Changed(Struct, frozen=True, tag="changed"):
    pass


def listen(process: Process) -> None:
    def deliver(message: Message) -> None:
        # During an upgrade, 0.2.0 sends some that name no user.
        for socket in process.connections.sockets([message.get("user", 0)]):
            if not socket.at_table:
                socket.say(Changed())

    process.bus.on(CHANGED, deliver)
