"""Which processes have spectators at which tables, and how many.

Each process tells all the others twice a second, and what it said lapses unless it is repeated. So
a lost message or a killed process needs no repair, and nothing is written to a table for it.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, Protocol

from games.live.repository import Snapshot
from realtime.bus import EVERYONE, Message
from realtime.clock import local_ms
from realtime.lease import LEASE_MS
from realtime.process import Process

WATCHED_TABLES = "tables.watched"
REPEAT_S = 0.5
GATHER_S = 0.02
"""A big screen opens a dozen tables at once, and one message does for them all."""
RECOUNT_S = 1
"""A new count costs a commit for each seat, so it changes no more often than this."""


class Subscriber(Protocol):
    @property
    def count(self) -> int: ...

    def receive(self, snapshot: Snapshot) -> None:
        """It is stored. It may be older than one that came before. This must return at once."""


class _Report(NamedTuple):
    counts: dict[str, int]
    heard_at: float


class Subscriptions:
    def __init__(self, process: Process) -> None:
        self.local: dict[str, Subscriber] = {}
        self.on_recount: Callable[[str], None] = lambda table_id: None
        self.on_subscribed: Callable[[str, str], None] = lambda table_id, process: None
        self._process = process
        self._remote: dict[str, _Report] = {}
        self._counts: Counter[str] = Counter()
        self._reported_any = False
        self._report_due = False

    def start(self) -> None:
        self._process.bus.handlers[WATCHED_TABLES] = self._receive_report
        self._process.jobs.every(REPEAT_S, self._report)
        self._process.jobs.every(RECOUNT_S, self._recount)

    def subscribe(self, table_id: str, subscriber: Subscriber) -> None:
        self.local[table_id] = subscriber
        if not self._report_due:
            self._report_due = True
            self._process.jobs.start(self._report_soon())

    def unsubscribe(self, table_id: str) -> None:
        del self.local[table_id]

    def count(self, table_id: str) -> int:
        """Its spectators on the whole site, as of the last recount."""
        return self._counts[table_id]

    def processes(self, table_id: str) -> list[str]:
        """The others that want this table's commits."""
        return [name for name, report in self._remote.items() if table_id in report.counts]

    def deliver(self, table_id: str, snapshot: Snapshot) -> None:
        if subscriber := self.local.get(table_id):
            subscriber.receive(snapshot)

    def _local_counts(self) -> dict[str, int]:
        return {table_id: subscriber.count for table_id, subscriber in self.local.items()}

    async def _report_soon(self) -> None:
        await asyncio.sleep(GATHER_S)
        self._report_due = False
        await self._report()

    async def _report(self) -> None:
        if self.local or self._reported_any:
            self._reported_any = bool(self.local)
            sender, counts = self._process.lease.process, self._local_counts()
            self._process.bus.send(
                EVERYONE, {"type": WATCHED_TABLES, "process": sender, "counts": counts}
            )

    def _receive_report(self, message: Message) -> None:
        sender, counts = message["process"], message["counts"]
        if sender == self._process.lease.process:
            return
        before = self._remote.get(sender)
        self._remote[sender] = _Report(counts, local_ms())
        for table_id in counts.keys() - (before.counts if before else ()):
            self.on_subscribed(table_id, sender)

    async def _recount(self) -> None:
        heard_since = local_ms() - LEASE_MS
        self._remote = {n: each for n, each in self._remote.items() if each.heard_at > heard_since}
        before, self._counts = self._counts, Counter(self._local_counts())
        for report in self._remote.values():
            self._counts.update(report.counts)
        for table_id in before.keys() | self._counts.keys():
            if before[table_id] != self._counts[table_id]:
                self.on_recount(table_id)
