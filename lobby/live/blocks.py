"""Tells this process's tables of a block, or its end, which takes back any offer of a rematch."""

import asyncio
import contextlib

from django.conf import settings

from games.live.consumer import TableConsumer
from lobby.moderation import blocks
from realtime import db
from realtime.errors import UnavailableError
from realtime.process import Process


def start(process: Process) -> None:
    in_turn = asyncio.Lock()  # Or an older answer could undo a newer one.

    async def check(user_ids: list[int] | None = None) -> None:
        sockets = process.connections.sockets(user_ids)
        seated = [each for each in sockets if isinstance(each, TableConsumer)]
        if not seated:
            return
        async with in_turn:
            with contextlib.suppress(UnavailableError):
                table_ids = {each.table_id for each in seated}
                blocked = await db.read(blocks.blocked_table_ids, table_ids)
                for socket in seated:
                    socket.set_blocked(socket.table_id in blocked)

    process.bus.handlers[blocks.CHECK_BLOCKS] = lambda news: process.jobs.start(
        check([news["user"]])
    )
    process.jobs.every(settings.SPEED_RECHECK_MS / 1000, check)  # In case that message is lost.
