"""The table's socket: checks who is there and what they send, then hands over to a `Sitter`."""

from games.live import database, protocol, runtime
from games.live.ledger import NoSuchTableError
from games.live.protocol import CloseCode
from games.live.sitter import Sitter
from games.live.sockets import SiteConsumer, signed_in_user
from games.live.stores.base import UnavailableError
from games.models import Series


class TableConsumer(SiteConsumer):
    sitter: Sitter | None = None

    async def opened(self) -> None:
        table_id = str(self.scope["url_route"]["kwargs"]["table_id"])
        try:
            seat = await database.read(find_seat, self.session_key, table_id)
            if isinstance(seat, CloseCode):
                self.hang_up(seat)
                return
            arbiter = await runtime.start()
            self.sitter = Sitter(self, arbiter.node, arbiter.table(table_id), seat)
            await self.sitter.sit_down()
        except UnavailableError:
            self.hang_up(CloseCode.UNAVAILABLE)
        except NoSuchTableError:
            self.hang_up(CloseCode.NOT_YOURS)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        message = protocol.decode(text_data)
        if isinstance(message, protocol.Error):
            self.say(message)
        elif self.sitter:
            self.sitter.receive(message)

    def clean_up(self) -> None:
        if self.sitter:
            self.sitter.stand_up()


def find_seat(session_key: str | None, table_id: str) -> int | CloseCode:
    if (user_id := signed_in_user(session_key)) is None:
        return CloseCode.SIGNED_OUT
    series = Series.objects.filter(pk=table_id).first()
    seat = series.seat_of(user_id) if series else None
    return CloseCode.NOT_YOURS if seat is None else seat
