"""Carries out `games.oversight` in this process."""

from games import oversight
from games.live import database
from games.live.arbiter import Arbiter, every
from games.live.protocol import CloseCode
from games.live.relay import Message
from games.live.stores.base import UnavailableError
from games.table.commands import Excuse

PATROL_S = 5


class Warden:
    def __init__(self, arbiter: Arbiter) -> None:
        self._arbiter = arbiter

    def start(self) -> None:
        node = self._arbiter.node
        node.relay.handlers[oversight.LOOK_AGAIN] = self._hear
        node.tasks.start(every(PATROL_S, self._patrol))

    def _hear(self, message: Message) -> None:
        self._arbiter.node.tasks.start(self._patrol(message["users"], tables=message["tables"]))

    async def _patrol(self, user_ids: list[int] | None = None, *, tables: bool = True) -> None:
        try:
            await self._end_sockets(user_ids)
            orders = await database.read(oversight.close_orders) if tables else {}
        except UnavailableError:
            # Play goes on without the database, but a player who has dropped out cannot get back.
            for table in tuple(self._arbiter.tables.values()):
                table.submit(Excuse())
            return
        for table_id, order in orders.items():
            self._arbiter.table(table_id).submit(order)

    async def _end_sockets(self, user_ids: list[int] | None) -> None:
        sockets = self._arbiter.crowd.sockets(user_ids)
        if passes := {socket.admitted_on for socket in sockets}:
            lapsed = set(await database.read(oversight.lapsed, passes))
            for socket in sockets:
                if socket.admitted_on in lapsed:
                    await socket.hang_up_with_reason(CloseCode.SIGNED_OUT)
