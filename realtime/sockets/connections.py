"""The signed-in sockets that this process holds."""

from collections.abc import Callable, Iterable
from typing import Protocol

from msgspec import Struct

from realtime.access.sessions import Credentials
from realtime.sockets.messages import CloseCode


class Socket(Protocol):
    at_table: bool
    admitted_on: Credentials

    def say(self, message: Struct) -> None: ...

    def hang_up(self, code: CloseCode) -> None: ...

    async def hang_up_with_reason(self, code: CloseCode) -> None: ...


class Connections:
    def __init__(self) -> None:
        self.by_user: dict[int, list[Socket]] = {}
        self.on_change: list[Callable[[int], None]] = []
        """With the id of a user who has gained or lost a socket."""

    def add(self, user_id: int, socket: Socket) -> None:
        self.by_user.setdefault(user_id, []).append(socket)
        self._changed(user_id)

    def remove(self, user_id: int, socket: Socket) -> None:
        self.by_user[user_id].remove(socket)
        if not self.by_user[user_id]:
            del self.by_user[user_id]
        self._changed(user_id)

    def sockets(self, user_ids: Iterable[int] | None = None) -> list[Socket]:
        """These users' sockets, or everyone's."""
        users = self.by_user if user_ids is None else user_ids
        return [socket for user_id in users for socket in self.by_user.get(user_id, ())]

    def _changed(self, user_id: int) -> None:
        for callback in self.on_change:
            callback(user_id)
