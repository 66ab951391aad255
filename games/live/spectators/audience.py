"""This process's spectators: how many it takes, and whether each may still watch."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from games import watching
from games.live.arbiter import arbiter_of
from games.live.spectators.feed import Feeds
from games.watching import Viewer
from realtime import db
from realtime.access import sessions
from realtime.access.sessions import Credentials
from realtime.bus import Message
from realtime.process import Process
from realtime.process.rechecks import Recheck
from realtime.sockets.messages import CloseCode

LIMITS = {"account": 200, "address": 600, "table": 500, "server": 2_000}
"""Spectators' sockets on one process. The address counts only for those with no account."""


class Admission(NamedTuple):
    """Why a spectator was admitted. Sockets with equal admissions share one check."""

    table_id: str
    viewer: Viewer
    credentials: Credentials | None


class Socket(Protocol):
    def hang_up(self, code: CloseCode) -> None: ...

    async def hang_up_with_reason(self, code: CloseCode) -> None: ...


class Audience:
    def __init__(self, process: Process) -> None:
        self.feeds = Feeds(arbiter_of(process))
        self.admitted: dict[Admission, set[Socket]] = {}
        self._counts: Counter[tuple[str, object]] = Counter()

    def sockets(self) -> list[Socket]:
        return [socket for alike in self.admitted.values() for socket in alike]

    def limit_reached(self, admission: Admission, address: str) -> str | None:
        """The name in `LIMITS` of one that leaves no room for this socket."""
        keys = _limit_keys(admission, address)
        return next((name for name, key in keys if self._counts[name, key] >= LIMITS[name]), None)

    def add(self, socket: Socket, admission: Admission, address: str) -> None:
        self.admitted.setdefault(admission, set()).add(socket)
        self._counts.update(_limit_keys(admission, address))

    def remove(self, socket: Socket, admission: Admission, address: str) -> None:
        self.admitted[admission].remove(socket)
        if not self.admitted[admission]:
            del self.admitted[admission]
        for key in _limit_keys(admission, address):
            self._counts[key] -= 1
            if not self._counts[key]:
                del self._counts[key]


class ViewerCheck(Recheck[Admission]):
    message_types = (watching.CHECK_VIEWERS, sessions.CHECK_SESSIONS)
    batch_size = 100  # So that a player who is sitting down never waits long for a thread.

    def __init__(self, process: Process, audience: Audience) -> None:
        super().__init__(process)
        self._sockets = audience.admitted

    async def items(self, message: Message | None) -> Iterable[Admission]:
        match message:
            case {"table": table_id}:
                return [each for each in self._sockets if each.table_id == table_id]
            case {"user": user_id}:
                return [each for each in self._sockets if each.viewer.user_id == user_id]
        return self._sockets

    async def check(self, batch: list[Admission]) -> None:
        for admission, code in (await db.read(_lapsed, batch)).items():
            for socket in tuple(self._sockets.get(admission, ())):
                if code is CloseCode.SIGNED_OUT:
                    await socket.hang_up_with_reason(code)
                else:
                    socket.hang_up(code)


def _limit_keys(admission: Admission, address: str) -> list[tuple[str, object]]:
    user_id = admission.viewer.user_id
    who = ("address", address) if user_id is None else ("account", user_id)
    return [who, ("table", admission.table_id), ("server", None)]


def _lapsed(batch: list[Admission]) -> dict[Admission, CloseCode]:
    signed_out = sessions.lapsed({each.credentials for each in batch if each.credentials})
    refused = watching.refused({(each.table_id, each.viewer) for each in batch})
    return {
        each: CloseCode.SIGNED_OUT if each.credentials in signed_out else CloseCode.NOT_YOURS
        for each in batch
        if each.credentials in signed_out or (each.table_id, each.viewer) in refused
    }


_audiences: dict[Process, Audience] = {}


def audience_of(process: Process) -> Audience:
    """The process's one audience, which the first call starts."""
    if process not in _audiences:
        _audiences[process] = Audience(process)
    return _audiences[process]
