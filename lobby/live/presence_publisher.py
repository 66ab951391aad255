"""Keeps this process's `Presence` rows in step with its sockets, in one write for them all."""

import time
from uuid import UUID

from games.live.consumer import TableConsumer
from lobby import notifications
from lobby.friends import friends, presence
from lobby.invites import anyone, waiting_room
from realtime import db
from realtime.process import Process
from realtime.sockets.connections import Socket

LINGER_S = 2
"""Going from one page to the next closes a socket, but is not going offline."""
RENEW_S = presence.LIFE.total_seconds() / 3


class PresencePublisher:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._changed_at = dict.fromkeys(process.connections.by_user, time.monotonic())
        self._places: dict[int, str | None] = {}
        self._published: dict[int, str | None] = {}
        self._published_at = 0.0
        process.connections.on_change.append(self._note_change)

    def _note_change(self, user_id: int) -> None:
        self._changed_at[user_id] = time.monotonic()

    async def publish(self) -> None:
        process, now = self._process, time.monotonic()
        for user_id, changed_at in list(self._changed_at.items()):
            if sockets := process.connections.by_user.get(user_id):
                self._places[user_id] = _newest_table(sockets)
            elif now - changed_at < LINGER_S:
                continue
            else:
                self._places.pop(user_id, None)
            del self._changed_at[user_id]
        places = self._places.copy()
        if places == self._published and (not places or now - self._published_at < RENEW_S):
            return
        await db.write(_publish, process.lease.process, places)
        self._published, self._published_at = places, now


def _newest_table(sockets: list[Socket]) -> str | None:
    return next((each.table_id for each in sockets[::-1] if isinstance(each, TableConsumer)), None)


def _publish(process: str, places: dict[int, str | None]) -> None:
    tables = {user_id: UUID(place) if place else None for user_id, place in places.items()}
    if not (changed := presence.publish(process, tables)):
        return
    anyone.note_gone(changed)
    notifications.tell(*friends.friend_ids(*changed), *waiting_room.partner_ids(*changed))
