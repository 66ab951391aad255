"""The table's socket: checks who is there and what they send, then hands over to a `Player`."""

import asyncio
from contextlib import suppress
from functools import cached_property

from games.history import pair_record
from games.history.pair_record import SavedRecord
from games.live import absences, newer, protocol
from games.live.arbiter import EXCUSE, arbiter_of
from games.live.codec import NewerStateError
from games.live.player import Player
from games.live.protocol import ClientMessage
from games.live.repository import NoSuchTableError
from games.live.spectators.subscriptions import seats_topic
from games.models import Series
from games.rules.round import Refusal
from games.table.moves import Refused
from realtime import db
from realtime.consumer import SiteConsumer
from realtime.errors import UnavailableError
from realtime.process import Process
from realtime.sockets.messages import CloseCode, Error

_COMMONEST = (protocol.Play, protocol.Pong, protocol.Flip)
_SERIES = Series.objects.only("player_0", "player_1", "bot_level", "solo", "uses_aliases")


class TableConsumer(SiteConsumer):
    at_table = True
    player: Player | None = None
    _was_kept_out = False
    blocked = False

    @cached_property
    def table_id(self) -> str:
        return str(self.scope["url_route"]["kwargs"]["table_id"])

    async def opened(self, process: Process, user_id: int) -> None:
        seat, self.blocked, record = await db.read(self._look_up, user_id)
        if seat is None or self.ending:
            self.hang_up(CloseCode.NOT_YOURS)
            return
        self.on_exit.callback(process.bus.listen(seats_topic(self.table_id)))
        self.player = Player(
            self, arbiter_of(process), self.table_id, seat, blocked=self.blocked, record=record
        )
        try:
            if self._was_kept_out:
                self.player.excuse_absence(stalling_too=True)  # The bus may have lost `EXCUSE`.
            await self.player.sit_down()
        except NoSuchTableError:
            self.hang_up(CloseCode.NOT_YOURS)
        except NewerStateError:
            self.hang_up(CloseCode.UNAVAILABLE)
            self.kept_out(process)

    def _look_up(self, user_id: int) -> tuple[int | None, bool, SavedRecord | None]:
        """The user's seat, whether the table is blocked, and the pair's record."""
        series = _SERIES.filter(pk=self.table_id).first()
        if series is None or (seat := series.seat_of(user_id)) is None:
            return None, False, None
        blocked = self.is_blocked(series.player_0_id, series.player_1_id)
        return seat, blocked, pair_record.read(series)

    async def read_record(self) -> None:
        """If the database is slow or down, the last answer stands."""
        with suppress(UnavailableError, TimeoutError, Series.DoesNotExist):
            async with asyncio.timeout(1):
                record = await db.read(lambda: pair_record.read(_SERIES.get(pk=self.table_id)))
            if self.player:
                self.player.set_record(record)

    @staticmethod
    def is_blocked(one_id: int | None, other_id: int | None) -> bool:
        """Whether the two are to be kept apart. The lobby's subclass queries for it."""
        return False

    def belongs_elsewhere(self) -> bool:
        return newer.is_known(self.table_id)

    def hand_over(self) -> None:
        if self.player:
            self.player.hand_over()
        else:
            super().hand_over()

    def kept_out(self, process: Process) -> None:
        self._was_kept_out = True
        process.bus.send(seats_topic(self.table_id), {"type": EXCUSE, "table": self.table_id})

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        message = protocol.decode(text_data)
        if not (self.player and self._lets_through(message, self.player)):
            return
        if isinstance(message, Error):
            self.say(message)
        else:
            await self.pass_on(message)

    def receive_now(self, text: str) -> bool:
        """Taps and pongs skip `receive` and `pass_on`."""
        if not self.player:
            return False
        if not isinstance(message := protocol.decode(text), _COMMONEST):
            return False
        if self._lets_through(message, self.player):
            self.player.receive(message)
        return True

    def _lets_through(self, message: ClientMessage | Error, player: Player) -> bool:
        if self.ending:
            return False
        if isinstance(message, protocol.Pong) and player.stamper.link.awaits(message.n):
            return True
        if not (in_time := self.keeps_pace()) and isinstance(message, protocol.Play):
            self.say(Refused(message.card, Refusal.UNAVAILABLE))
        return in_time

    async def pass_on(self, message: ClientMessage) -> None:
        if self.player is None:
            return
        if isinstance(message, protocol.Rematch):
            await self.read_record()  # The two may have played at another table meanwhile.
        claims_match = isinstance(message, protocol.Claim) and self.player.waits_for_a_return
        if claims_match and not await absences.can_seat_players():
            self.player.excuse_absence()
        else:
            self.player.receive(message)

    def set_blocked(self, blocked: bool) -> None:
        self.blocked = blocked
        if self.player:
            self.player.set_blocked(blocked)

    def clean_up(self) -> None:
        if self.player:
            self.player.stand_up()
