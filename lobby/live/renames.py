"""Tells the pages at this process's tables when a name there changes, whatever changed it.

They get only a key, and fetch the names as they did at first: which ones a reader may see, and in
what language, is for the page to decide.
"""

import contextlib
from collections.abc import Collection, Iterable
from weakref import WeakKeyDictionary

from django.conf import settings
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
from realtime.consumer import SiteConsumer
from realtime.errors import UnavailableError
from realtime.process import Process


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


def start(process: Process) -> None:
    told: WeakKeyDictionary[SiteConsumer, str] = WeakKeyDictionary()

    async def check() -> None:
        sockets = [
            each
            for each in (*process.connections.sockets(), *audience_of(process).sockets())
            if isinstance(each, WatchConsumer) or (isinstance(each, TableConsumer) and each.player)
        ]
        if not sockets:
            return
        with contextlib.suppress(UnavailableError):
            keys = await db.read(keys_of, {each.table_id for each in sockets})
            for socket in sockets:
                if (key := keys.get(socket.table_id)) and key != told.get(socket):
                    told[socket] = key
                    socket.say(protocol.Names(key))

    process.jobs.every(settings.SPEED_RECHECK_MS / 1000, check)


def _key(table_id: object, names: Iterable[object]) -> str:
    """Signed, so that a spectator who is shown no names cannot test a guess at them."""
    text = "\n".join(map(str, [table_id, *names]))
    return salted_hmac("lobby.renames", text, algorithm="sha256").hexdigest()[:12]
