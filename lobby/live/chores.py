"""The lobby's background work in each server process."""

import time

from games.live import database
from games.live.arbiter import Arbiter, every
from games.live.relay import EVERYONE
from lobby import friends, guests, limits, presence
from lobby.live import news
from lobby.models import Invite

LOOK_S = 0.5
LINGER_S = 2
"""Going from one page to the next closes a socket, but is not going offline."""
RENEW_S = presence.LIFE.total_seconds() / 3
TIDY_S = 3_600


def start(arbiter: Arbiter) -> None:
    node = arbiter.node
    node.relay.handlers[news.CHANGED] = lambda message: news.deliver(
        arbiter.crowd, message["users"]
    )
    node.tasks.start(every(LOOK_S, Roll(arbiter).call))
    node.tasks.start(every(TIDY_S, _tidy))


class Roll:
    """Keeps this process's `Presence` rows in step with its sockets, in one write for them all."""

    def __init__(self, arbiter: Arbiter) -> None:
        self._arbiter = arbiter
        self._seen: dict[int, tuple[bool, float]] = {}
        self._published: dict[int, bool] = {}
        self._published_at = 0.0

    async def call(self) -> None:
        node, now = self._arbiter.node, time.monotonic()
        self._seen = {pk: seen for pk, seen in self._seen.items() if now - seen[1] < LINGER_S}
        for user_id, sockets in self._arbiter.crowd.by_user.items():
            self._seen[user_id] = any(socket.at_table for socket in sockets), now
        playing = {user_id: at_table for user_id, (at_table, _) in self._seen.items()}
        if playing == self._published and (not playing or now - self._published_at < RENEW_S):
            return
        audience = await database.write(_publish, node.lease.process, playing)
        self._published, self._published_at = playing, now
        if audience != []:
            node.relay.send(EVERYONE, news.about(audience))


def _publish(process: str, playing: dict[int, bool]) -> list[int] | None:
    """Gives the users whose pages show the change; None if that is everyone."""
    if not (changed := presence.publish(process, playing)):
        return []
    if Invite.objects.open().filter(kind=Invite.Kind.OPEN, host__in=changed).exists():
        return None
    return list(friends.friend_ids(*changed))


async def _tidy() -> None:
    await database.write(guests.clear_unused)
    await database.write(limits.forget_expired)
