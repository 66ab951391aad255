"""What has gone wrong in this process, until it is saved for the admin's Health page.

It waits in memory, because the database may be what went wrong.
"""

import threading
from datetime import UTC, datetime
from typing import NamedTuple, TypeAlias

from django.db.models import TextChoices

MAX_KEPT = 100
"""Beyond this many different ones, only their kind is kept."""


class Kind(TextChoices):
    ERROR = "error"
    UNAVAILABLE = "unavailable", "Page answered with 503"
    PAUSE = "pause", "Play paused"
    RESTART = "restart", "Process started again"
    WAITED = "waited", "Results waited"
    STALL = "stall"
    WARNING = "warning"


class Repeats(NamedTuple):
    first_at: datetime
    last_at: datetime
    times: int
    longest_ms: int


Pending: TypeAlias = dict[tuple[Kind, str], Repeats]

_pending: Pending = {}
_lock = threading.RLock()  # The collector can log in the middle of anything.


def note(kind: Kind, detail: str = "", ms: float = 0) -> None:
    """`detail` must hold nothing that a visitor sent."""
    now = datetime.now(UTC)
    with _lock:
        key = kind, detail if (kind, detail) in _pending or len(_pending) < MAX_KEPT else ""
        was = _pending.get(key, Repeats(now, now, 0, 0))
        _pending[key] = Repeats(was.first_at, now, was.times + 1, max(was.longest_ms, round(ms)))


def pending() -> Pending:
    with _lock:
        return _pending.copy()


def forget(saved: Pending) -> None:
    """Any that has happened again since stays, less the times that were saved."""
    with _lock:
        for key, repeats in saved.items():
            if (now := _pending.pop(key, repeats)).times > repeats.times:
                _pending[key] = now._replace(times=now.times - repeats.times)
