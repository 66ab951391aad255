"""When the site last failed its players. No clock in a room counts the time before that."""

import math
import time
from datetime import UTC, datetime

from django.utils import timezone

from realtime.db import outages
from realtime.db.write_check import writes
from realtime.process import Process

CHECK_S = 0.25
WATCH_FOR_S = 5
"""Longer than the gap between the director's runs."""

_LONG_AGO = datetime.min.replace(tzinfo=UTC)
_last_at = _LONG_AGO
_watch_until = -math.inf


class FaultWatch:
    """Records faults. The lease reveals a restart, a sleep, a jump of the clock and a stall."""

    def __init__(self, process: Process) -> None:
        self._process = process
        process.on_interruption.append(record_fault)
        process.on_lease_taken.append(record_fault)

    async def check(self) -> None:
        if not self._process.lease.held:  # Nobody can play.
            record_fault()
        should_ask = time.monotonic() < _watch_until or writes.is_waiting or writes.is_failing
        is_refusing = should_ask and not await writes.is_prompt()
        if is_refusing or outages.seconds_since_outage() < 2 * CHECK_S:
            # This reaches every process, and even the tables that neither player has opened.
            self._process.report_turning_away()


def record_fault() -> None:
    global _last_at
    _last_at = timezone.now()


def last_at() -> datetime:
    return min(_last_at, timezone.now())


def watch_database() -> None:
    """Probe the database for a while. A probe is a write, so only a running clock asks for it."""
    global _watch_until
    _watch_until = time.monotonic() + WATCH_FOR_S
