"""Ends this process's sockets when their session does: a sign-out, a new password, a ban."""

import asyncio

from django.conf import settings

from realtime import db
from realtime.access import sessions
from realtime.bus import Message
from realtime.errors import UnavailableError
from realtime.process import Process
from realtime.sockets.connections import Socket
from realtime.sockets.messages import CloseCode

REST_S = 0.1
"""Checking thousands in one go would take the CPU from the tables for long enough to show."""


class SessionChecker:
    def __init__(self, process: Process) -> None:
        self._process = process

    def start(self) -> None:
        self._process.bus.handlers[sessions.CHECK_SESSIONS] = self._check_now
        # In case that message is lost.
        self._process.jobs.every(settings.SPEED_RECHECK_MS / 1000, self._check)

    def _check_now(self, message: Message) -> None:
        self._process.jobs.start(self._check([message["user"]]))
        for callback in self._process.on_sessions_ended:
            callback(message["user"])

    async def _check(self, user_ids: list[int] | None = None) -> None:
        sockets = self._process.connections.sockets(user_ids)
        for start in range(0, len(sockets), sessions.BATCH):
            await asyncio.sleep(start and REST_S)
            await self._end_lapsed(sockets[start : start + sessions.BATCH])

    async def _end_lapsed(self, sockets: list[Socket]) -> None:
        try:
            lapsed = set(await db.read(sessions.lapsed, {each.admitted_on for each in sockets}))
        except UnavailableError:
            return  # The next check will see to it.
        for socket in sockets:
            if socket.admitted_on in lapsed:
                await socket.hang_up_with_reason(CloseCode.SIGNED_OUT)
