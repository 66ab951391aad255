"""Tells this process's tables of a block, or its end, which takes back any offer of a rematch."""

import contextlib

from django.conf import settings

from games.live.consumer import TableConsumer
from lobby import friends
from realtime import db
from realtime.errors import UnavailableError
from realtime.process import Process


def start(process: Process) -> None:
    async def check(user_ids: list[int] | None = None) -> None:
        sockets = process.connections.sockets(user_ids)
        seated = [each for each in sockets if isinstance(each, TableConsumer)]
        if not seated:
            return
        with contextlib.suppress(UnavailableError):
            blocked = await db.read(friends.blocked_table_ids, {each.table_id for each in seated})
            for socket in seated:
                socket.set_blocked(socket.table_id in blocked)

    process.bus.handlers[friends.CHECK_BLOCKS] = lambda news: process.jobs.start(
        check([news["user"]])
    )
    process.jobs.every(settings.SPEED_RECHECK_MS / 1000, check)  # In case that message is lost.
