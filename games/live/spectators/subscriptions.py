"""Which processes have spectators at which tables, and how many.

A process tells those with the players twice a second, and what it said lapses unless it is
repeated. So a lost message or a killed process needs no repair, and nothing is written to a table.
"""

from collections import Counter
from collections.abc import Callable, Collection
from typing import NamedTuple, Protocol

from games.live.repository import Snapshot
from realtime.bus import Message
from realtime.clock import local_ms
from realtime.process import Process
from realtime.process.lease import LEASE_MS

WATCHED = "table.watched"
REPORT_S = 0.5
RECOUNT_S = 1
"""A new count costs a commit for each seat, so it changes no more often than this."""


class Subscriber(Protocol):
    @property
    def count(self) -> int: ...

    def receive(self, snapshot: Snapshot) -> None:
        """Take a committed state, perhaps older than the last. This must not block."""


class _Report(NamedTuple):
    spectators: int
    heard_at: float


def seats_topic(table_id: str) -> str:
    """Heard by each process that has one of the table's players."""
    return f"seats:{table_id}"


class Subscriptions:
    def __init__(self, process: Process) -> None:
        self.local: dict[str, Subscriber] = {}
        self.on_recount: Callable[[str], None] = lambda table_id: None
        self.on_subscribed: Callable[[str, str], None] = lambda table_id, process: None
        self._process = process
        self._remote: dict[str, dict[str, _Report]] = {}
        """By table, and then by process."""
        self._counts: Counter[str] = Counter()
        process.bus.on(WATCHED, self._receive_report)

    def subscribe(self, table_id: str, subscriber: Subscriber) -> None:
        self.local[table_id] = subscriber
        self._report(table_id, 1)

    def unsubscribe(self, table_id: str) -> None:
        del self.local[table_id]
        self._report(table_id, 0)

    def count(self, table_id: str) -> int:
        """Its spectators on the whole site, as of the last recount."""
        return self._counts[table_id]

    def processes(self, table_id: str) -> Collection[str]:
        """The others that want this table's commits."""
        return self._remote.get(table_id, ())

    def deliver(self, table_id: str, snapshot: Snapshot) -> None:
        if subscriber := self.local.get(table_id):
            subscriber.receive(snapshot)

    def _report(self, table_id: str, spectators: int) -> None:
        sender = self._process.lease.process
        report = {"type": WATCHED, "table": table_id, "process": sender, "count": spectators}
        self._process.bus.send(seats_topic(table_id), report)

    async def report_all(self) -> None:
        for table_id, subscriber in self.local.items():
            self._report(table_id, subscriber.count)

    def _receive_report(self, message: Message) -> None:
        table_id, sender = message["table"], message["process"]
        if sender == self._process.lease.process:
            return
        reports = self._remote.setdefault(table_id, {})
        was_known = reports.pop(sender, None)
        if message["count"]:
            reports[sender] = _Report(message["count"], local_ms())
            if not was_known:
                self.on_subscribed(table_id, sender)

    async def recount(self) -> None:
        heard_since = local_ms() - LEASE_MS
        before = self._counts
        self._counts = Counter({table_id: each.count for table_id, each in self.local.items()})
        for table_id, reports in tuple(self._remote.items()):
            fresh = {name: each for name, each in reports.items() if each.heard_at > heard_since}
            if fresh:
                self._remote[table_id] = fresh
                self._counts[table_id] += sum(each.spectators for each in fresh.values())
            else:
                del self._remote[table_id]
        for table_id in before.keys() | self._counts.keys():
            if before[table_id] != self._counts[table_id]:
                self.on_recount(table_id)
