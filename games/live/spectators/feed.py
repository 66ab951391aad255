"""A table's states, on their way to this process's spectators.

Spectators are not in the table's queue, and give it no command. A commit only marks their feed.
One task then writes to all of them, a few at a time, so a crowd delays itself and not the players.
"""

import asyncio
import contextlib
from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from games.live import codec, protocol
from games.live.arbiter import Arbiter
from games.live.repository import NoSuchTableError, Snapshot
from games.table.public import public_view
from games.table.state import Phase, Table
from games.table.timing import PING_GAP_MS
from realtime.clock import local_ms
from realtime.sockets import messages
from realtime.sockets.messages import CloseCode

SLICE = 16
"""Sockets written to before the loop is given back."""
PAUSE_S = 0.001
"""Between slices. A tap takes several loop iterations, and a mere yield would delay each one."""
STATE_GAP_MS = 50
"""Of a table's states that come closer together than this, only the last is sent."""
SWEEP_S = 0.5


class Socket(Protocol):
    def say_encoded(self, message: bytes) -> None: ...

    def hang_up(self, code: CloseCode) -> None: ...


class Frame:
    """One state. It is encoded once, and only if it is sent."""

    def __init__(self, table: Table) -> None:
        self.table = table

    @cached_property
    def encoded(self) -> bytes:
        return messages.encode(public_view(self.table))


class Spectator:
    def __init__(self, socket: Socket) -> None:
        self.socket = socket
        self._shown_version = -1

    def show(self, frame: Frame) -> None:
        if frame.table.version > self._shown_version:
            self._shown_version = frame.table.version
            self.socket.say_encoded(frame.encoded)
            if frame.table.phase is Phase.CLOSED:
                self.socket.hang_up(CloseCode.TABLE_CLOSED)

    def show_heartbeat(self, heartbeat: bytes) -> None:
        if self._shown_version >= 0:
            self.socket.say_encoded(heartbeat)


class Feed:
    """One table's spectators, and the latest state that there is for them."""

    def __init__(self, table_id: str, on_change: Callable[["Feed"], None]) -> None:
        self.id = table_id
        self.spectators: set[Spectator] = set()
        self.frame: Frame | None = None
        self.revision: bytes | None = None
        self.sent: Frame | None = None
        self.sent_at = local_ms()
        self._on_change = on_change

    @property
    def count(self) -> int:
        return len(self.spectators)

    def receive(self, snapshot: Snapshot) -> None:
        self.revision = snapshot.revision
        if self.frame is None or snapshot.table.version > self.frame.table.version:
            self.frame = Frame(snapshot.table)
            self._on_change(self)

    def hang_up(self, code: CloseCode) -> None:
        for spectator in tuple(self.spectators):
            spectator.socket.hang_up(code)


class Feeds:
    def __init__(self, arbiter: Arbiter) -> None:
        self._arbiter = arbiter
        self._process = arbiter.process
        self._feeds: dict[str, Feed] = {}
        self._waiting: dict[Feed, None] = {}
        """Those with something to send, longest waiting first."""
        self._wake = asyncio.Event()
        self._written = 0
        self._process.jobs.keep_running(self._keep_sending)

    async def join(self, table_id: str, spectator: Spectator) -> None:
        """Call `leave` afterwards, even if this raises, as `LiveTable.apply` may."""
        if table_id not in self._feeds:
            self._feeds[table_id] = Feed(table_id, self._enqueue)
            self._arbiter.subscriptions.subscribe(table_id, self._feeds[table_id])
        feed = self._feeds[table_id]
        feed.spectators.add(spectator)
        if feed.frame is None:
            await self._load(feed)
        if feed.frame:
            spectator.show(feed.frame)
            spectator.show_heartbeat(self._heartbeat(feed.frame))

    def leave(self, table_id: str, spectator: Spectator) -> None:
        if (feed := self._feeds.get(table_id)) and spectator in feed.spectators:
            feed.spectators.remove(spectator)
            if not feed.spectators:
                del self._feeds[table_id]
                self._arbiter.subscriptions.unsubscribe(table_id)

    def _enqueue(self, feed: Feed) -> None:
        self._waiting[feed] = None
        self._wake.set()

    def _heartbeat(self, frame: Frame) -> bytes:
        clock = int(self._process.clock.now()) - frame.table.opened_at
        return messages.encode(protocol.Heartbeat(max(clock, frame.table.clock)))

    async def _keep_sending(self) -> None:
        while True:
            if not self._waiting:
                self._wake.clear()
                await self._wake.wait()
            # The commit that woke this may have a seat in another process still to reach.
            await self._pause()
            sent_by = local_ms() - STATE_GAP_MS
            due = [feed for feed in self._waiting if feed.sent_at <= sent_by]
            for feed in due:
                del self._waiting[feed]
                await self._send(feed)
            if not due:
                await self._sleep_until_due()

    async def _sleep_until_due(self) -> None:
        self._wake.clear()
        due_at = min(feed.sent_at for feed in self._waiting) + STATE_GAP_MS
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout((due_at - local_ms()) / 1000):
                await self._wake.wait()

    async def _send(self, feed: Feed) -> None:
        """The latest state, or a heartbeat if they have had that."""
        if (frame := feed.frame) is None:
            return
        heartbeat = self._heartbeat(frame) if frame is feed.sent else None
        feed.sent, feed.sent_at = frame, local_ms()
        for spectator in tuple(feed.spectators):
            if heartbeat:
                spectator.show_heartbeat(heartbeat)
            else:
                spectator.show(frame)
            self._written += 1
            if self._written >= SLICE:
                await self._pause()

    async def _pause(self) -> None:
        self._written = 0
        await asyncio.sleep(PAUSE_S)

    async def sweep(self) -> None:
        """Catch up with commits that the bus lost, and then say that the feed is still good.

        While the store is out of reach there is no heartbeat, so pages show that they are stale.
        """
        feeds, lease = list(self._feeds.values()), self._process.lease
        if not (feeds and lease.held):
            return
        revisions = await self._arbiter.store.revisions([feed.id for feed in feeds])
        pairs = zip(feeds, revisions, strict=True)
        behind = [feed for feed, revision in pairs if revision != feed.revision]
        await asyncio.gather(*map(self._catch_up, behind))
        quiet_since = local_ms() - PING_GAP_MS + SWEEP_S * 1000
        for feed in feeds:
            if feed.sent_at < quiet_since:
                self._enqueue(feed)
            if feed.frame and lease.unconfirmed(feed.frame.table.leases):
                # If the players' process has died, there may be no other to pause their round.
                self._arbiter.table(feed.id).catch_up()

    async def _catch_up(self, feed: Feed) -> None:
        try:
            await self._load(feed)
        except NoSuchTableError:
            feed.hang_up(CloseCode.NOT_YOURS)
        except codec.NewerStateError:
            feed.hang_up(CloseCode.UNAVAILABLE)

    async def _load(self, feed: Feed) -> None:
        """Only a table that the store lacks, or cannot give, needs the loop to build it."""
        if snapshot := await self._arbiter.repository.peek(feed.id, seen_before=bool(feed.frame)):
            feed.receive(snapshot)
            return
        live = self._arbiter.table(feed.id)
        await live.apply(None)
        assert live.snapshot
        feed.receive(live.snapshot)
