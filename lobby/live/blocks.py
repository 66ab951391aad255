"""Tells this process's tables of a block, or its end, which takes back any offer of a rematch."""

from games.live.consumer import TableConsumer
from lobby.moderation import blocks
from realtime import db
from realtime.bus import Message
from realtime.process.rechecks import Recheck


class BlockCheck(Recheck[TableConsumer]):
    message_types = (blocks.CHECK_BLOCKS,)

    async def items(self, message: Message | None) -> list[TableConsumer]:
        sockets = self.process.connections.sockets([message["user"]] if message else None)
        return [each for each in sockets if isinstance(each, TableConsumer)]

    async def check(self, batch: list[TableConsumer]) -> None:
        blocked = await db.read(blocks.blocked_table_ids, {each.table_id for each in batch})
        for socket in batch:
            socket.set_blocked(socket.table_id in blocked)
