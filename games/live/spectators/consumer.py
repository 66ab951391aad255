"""A spectator's socket: checks who is there, and joins them to the table's feed.

It is not among the process's `connections`, so it makes nobody look online or busy, and uses up
none of a player's sockets.
"""

from collections.abc import Callable
from urllib.parse import parse_qs

from django.conf import settings

from games import watching
from games.live import newer
from games.live.codec import NewerStateError
from games.live.repository import NoSuchTableError
from games.live.spectators.audience import LIMITS, Admission, audience_of
from games.live.spectators.feed import Spectator
from games.models.links import LINK_FIELD
from games.watching import Viewer
from realtime import db, runtime
from realtime.access import sessions
from realtime.access.clients import client_at
from realtime.bus import user_topic
from realtime.consumer import SiteConsumer
from realtime.sockets.messages import CloseCode, Error


class WatchConsumer(SiteConsumer):
    _leave: Callable[[], None] | None = None

    @property
    def table_id(self) -> str:
        return str(self.scope["url_route"]["kwargs"]["table_id"])

    def belongs_elsewhere(self) -> bool:
        return newer.is_known(self.table_id)

    async def admit(self, cookies: dict[str, str]) -> None:
        query = parse_qs(self.scope["query_string"].decode("latin-1"))
        token = query.get(LINK_FIELD, [""])[-1]
        self.session_key, admission = await db.read(_find_admission, self.table_id, cookies, token)
        if admission is CloseCode.SIGNED_OUT:
            await self.hang_up_with_reason(admission)
        elif isinstance(admission, CloseCode):
            self.hang_up(admission)
        else:
            await self._watch(admission)

    async def _watch(self, admission: Admission) -> None:
        process = await runtime.start()
        audience = audience_of(process)
        address = client_at((self.scope.get("client") or [""])[0])
        if settings.SPEED_RATE_LIMITS and (limit := audience.limit_reached(admission, address)):
            detail = f"one {limit} may have {LIMITS[limit]} spectators' sockets open"
            self.say(Error("too_many_sockets", detail))
            self.hang_up(CloseCode.PAST_A_LIMIT)
            return
        spectator = Spectator(self)
        audience.add(self, admission, address)
        self.on_exit.callback(audience.remove, self, admission, address)
        self.on_exit.callback(process.bus.listen(watching.viewers_topic(admission.table_id)))
        if user_id := admission.viewer.user_id:
            self.on_exit.callback(process.bus.listen(user_topic(user_id)))
        self._leave = lambda: audience.feeds.leave(admission.table_id, spectator)
        self.on_exit.callback(self.clean_up)
        try:
            await audience.feeds.join(admission.table_id, spectator)
        except NoSuchTableError:
            self.hang_up(CloseCode.NOT_YOURS)
        except NewerStateError:
            self.hang_up(CloseCode.UNAVAILABLE)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.keeps_pace():
            self.say(Error("bad_message", "a spectator's socket takes no messages"))

    def clean_up(self) -> None:
        if self._leave:
            self._leave()


def _find_admission(
    table_id: str, cookies: dict[str, str], token: str
) -> tuple[str, Admission | CloseCode]:
    """The session's key, and the viewer's admission or the code to close with."""
    key, credentials = sessions.admit(cookies)
    if key and credentials is None and sessions.is_banned(key):
        return key, CloseCode.SIGNED_OUT
    viewer = Viewer.of(credentials.user_id if credentials else None, cookies, token)
    if not watching.refused([(table_id, viewer)]):
        return key, Admission(table_id, viewer, credentials)
    return key, CloseCode.NOT_YOURS if credentials or viewer.tokens else CloseCode.SIGNED_OUT
