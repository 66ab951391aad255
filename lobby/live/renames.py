"""Tells the pages at this process's tables when a name there changes, whatever changed it.

They get only a key, and fetch the names as they did at first: which ones a reader may see, and in
what language, is for the page to decide.
"""

from collections.abc import Collection, Iterable
from weakref import WeakKeyDictionary

from django.db.models import Value
from django.db.models.functions import Coalesce, NullIf
from django.utils.crypto import salted_hmac

from games.live import protocol
from games.live.consumer import TableConsumer
from games.live.spectators.audience import audience_of
from games.live.spectators.consumer import WatchConsumer
from games.models import Series
from games.rules.pairs import BOTH
from realtime import db
from realtime.bus import Message
from realtime.consumer import SiteConsumer
from realtime.process import Process
from realtime.process.rechecks import Recheck


def key_of(series: Series) -> str:
    """Changes when a name that this table shows does. It makes no query."""
    names = series.alias_0 or series.player_0, series.alias_1 or series.player_1
    return _key(series.pk, names)


def keys_of(table_ids: Collection[str]) -> dict[str, str]:
    """`key_of` for many tables, without the cost of making their models."""
    names = (
        Coalesce(
            NullIf(f"alias_{seat}", Value("")),
            NullIf(f"player_{seat}__nickname", Value("")),
            f"player_{seat}__username",
        )
        for seat in BOTH
    )
    rows = Series.objects.filter(pk__in=table_ids, solo=False).values_list("pk", *names)
    return {str(pk): _key(pk, shown) for pk, *shown in rows}


class NameCheck(Recheck[TableConsumer | WatchConsumer]):
    def __init__(self, process: Process) -> None:
        super().__init__(process)
        self._sent: WeakKeyDictionary[SiteConsumer, str] = WeakKeyDictionary()

    async def items(self, message: Message | None) -> list[TableConsumer | WatchConsumer]:
        return [
            each
            for each in (*self.process.connections.sockets(), *audience_of(self.process).sockets())
            if isinstance(each, WatchConsumer) or (isinstance(each, TableConsumer) and each.player)
        ]

    async def check(self, batch: list[TableConsumer | WatchConsumer]) -> None:
        keys = await db.read(keys_of, {each.table_id for each in batch})
        for socket in batch:
            if (key := keys.get(socket.table_id)) and key != self._sent.get(socket):
                self._sent[socket] = key
                socket.say(protocol.Names(key))


def _key(table_id: object, names: Iterable[object]) -> str:
    """Signed, so that a spectator who is shown no names cannot test a guess at them."""
    text = "\n".join(map(str, [table_id, *names]))
    return salted_hmac("lobby.renames", text, algorithm="sha256").hexdigest()[:12]
