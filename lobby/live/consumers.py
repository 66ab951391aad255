import asyncio

from games.live import protocol
from games.live.consumer import TableConsumer
from games.live.protocol import ClientMessage
from games.models import Series
from lobby import friends
from lobby.live.news import Changed
from realtime import db
from realtime.consumer import SiteConsumer
from realtime.errors import UnavailableError
from realtime.process import Process

REFRESH_S = 30
"""Pub/sub can lose news, so every page is told to look again this often."""


class LobbyConsumer(SiteConsumer):
    """Shows that the player is online, and brings news. A table opens it beside its own."""

    _timer: asyncio.TimerHandle | None = None

    async def opened(self, process: Process, user_id: int) -> None:
        self._refresh()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.keeps_pace():
            self.say(protocol.Error("bad_message", "the lobby's socket takes no messages"))

    def clean_up(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _refresh(self) -> None:
        self.say(Changed())
        self._timer = asyncio.get_running_loop().call_later(REFRESH_S, self._refresh)


class GuardedTableConsumer(TableConsumer):
    """The table's socket, which offers no rematch across a block."""

    async def pass_on(self, message: ClientMessage) -> None:
        if isinstance(message, protocol.Rematch) and await self._is_blocked():
            self.say(protocol.Error("no_rematch", "a rematch is not possible at this table"))
        else:
            await super().pass_on(message)

    async def _is_blocked(self) -> bool:
        try:
            async with asyncio.timeout(1):
                return await db.read(_players_are_blocked, self.table_id)
        except (UnavailableError, TimeoutError):
            return False  # Play goes on without the database, and a rematch still takes two.


def _players_are_blocked(table_id: str) -> bool:
    players = Series.objects.filter(pk=table_id).values_list("player_0", "player_1").first()
    return bool(players and all(players) and friends.is_blocked(*players))
