"""Ends this process's sockets when their session does: a sign-out, a new password, a ban."""

from realtime import db
from realtime.access import sessions
from realtime.bus import Message
from realtime.process.rechecks import Recheck
from realtime.sockets.connections import Socket
from realtime.sockets.messages import CloseCode


class SessionCheck(Recheck[Socket]):
    message_types = (sessions.CHECK_SESSIONS,)

    async def items(self, message: Message | None) -> list[Socket]:
        return self.process.connections.sockets([message["user"]] if message else None)

    async def check(self, batch: list[Socket]) -> None:
        lapsed = await db.read(sessions.lapsed, {each.admitted_on for each in batch})
        for socket in batch:
            if socket.admitted_on in lapsed:
                await socket.hang_up_with_reason(CloseCode.SIGNED_OUT)
