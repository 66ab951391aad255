"""What this process counts and measures, for the log and for `/metrics`."""

import logging
from collections import Counter

import prometheus_client as prometheus

logger = logging.getLogger(__name__)

DROPPED = "dropped_messages"
SAMPLE_S = 1
"""How often each gauge is set. A scrape reaches one worker, which cannot ask the others."""
BUCKETS_S = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.3, 1, 3)

SOCKETS = prometheus.Gauge("speed_sockets", "Open sockets.", ["kind"], multiprocess_mode="livesum")
LOOP_STALLS = prometheus.Histogram(
    "speed_loop_stall_seconds",
    "Times that the event loop ran over 10 ms late.",
    buckets=BUCKETS_S[3:],
)
_EXPORTED = {
    DROPPED: prometheus.Counter(
        "speed_dropped_messages", "Messages to other processes that were lost."
    )
}

counts: Counter[str] = Counter()
_reported: Counter[str] = Counter()


def count(name: str, times: int = 1) -> None:
    counts[name] += times
    if exported := _EXPORTED.get(name):
        exported.inc(times)


async def log_increases() -> None:
    """Each count is of something that went wrong, but too often to deserve a line each time."""
    for name, increase in (counts - _reported).items():
        extra = {"summary": f"More {name.replace('_', ' ')}."}
        logger.warning("%s: %d more, %d in all.", name, increase, counts[name], extra=extra)
        _reported[name] += increase
