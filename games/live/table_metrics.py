"""What live play reports at `/metrics`. docs/hosting/monitoring.md lists it."""

from collections.abc import Collection

from prometheus_client import Counter, Gauge, Histogram

from games.rules.log import Beaten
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


def note_tap(late_ms: float) -> None:
    TAPS.inc()
    DUE_TO_SHOWN.observe(max(0, late_ms) / 1000)


def note_lost_race(after: Table) -> None:
    """`after` is the result of a refused play, which changes a table only by logging its race."""
    if (
        after.deal
        and after.deal.log.entries
        and isinstance(race := after.deal.log.entries[-1], Beaten)
    ):
        RACES.inc()
        MISORDERED.inc(race.margin < 0)


def note_tables(seated: Collection[Table], saving: Collection[Table], lease: str) -> None:
    """A table whose seats are in two processes is counted by the one with the first."""
    TABLES.set(sum(table.leases[:1] == [lease] for table in seated))
    UNSAVED.set(sum(len(table.unsaved) for table in saving))
