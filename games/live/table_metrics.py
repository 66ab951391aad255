"""What live play reports at `/metrics`. docs/hosting/monitoring.md lists it."""

from collections.abc import Collection
from typing import Any

from prometheus_client import Counter, Gauge, Histogram

from games.rules.log import Beaten
from games.table.commands import Flip, Play
from games.table.ordering import Queued
from games.table.state import Table
from realtime.metrics import BUCKETS_S

TABLES = Gauge("speed_tables", "Tables with someone seated.", multiprocess_mode="livesum")
UNSAVED = Gauge(
    "speed_unsaved_results", "Records that wait to be written to SQL.", multiprocess_mode="livesum"
)
TAPS = Counter("speed_taps", "Plays and flips from people.")
DUE_TO_SHOWN = Histogram(
    "speed_due_to_shown_seconds",
    "From the end of a tap's window until it was stored and sent.",
    buckets=BUCKETS_S,
)
RACES = Counter("speed_races", "Races for a pile.")
MISORDERED = Counter("speed_races_misordered", "Races that went to the later tap.")


def note_answer(request: Queued[Any], table: Table, wall_ms: float) -> None:
    if isinstance(request.command, Play | Flip):
        TAPS.inc()
        due = table.opened_at + request.stamp + table.window
        DUE_TO_SHOWN.observe(max(0, wall_ms - due) / 1000)


def note_refusal(before: Table, after: Table) -> None:
    """A refused play that lost a race is in the log."""
    if before.deal and after.deal:
        for entry in after.deal.log.entries[len(before.deal.log.entries) :]:
            if isinstance(entry, Beaten):
                RACES.inc()
                MISORDERED.inc(entry.margin < 0)


def note_tables(seated: Collection[Table], saving: Collection[Table], lease: str) -> None:
    """A table whose seats are in two processes is counted by the one with the first."""
    TABLES.set(sum(table.leases[:1] == [lease] for table in seated))
    UNSAVED.set(sum(len(table.unsaved) for table in saving))
