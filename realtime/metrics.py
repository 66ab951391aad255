"""What this process has counted since it started."""

import logging
from collections import Counter

logger = logging.getLogger(__name__)

counts: Counter[str] = Counter()
_reported: Counter[str] = Counter()


def count(name: str) -> None:
    counts[name] += 1


async def log_increases() -> None:
    """Each count is of something that went wrong, but too often to deserve a line each time."""
    for name, increase in (counts - _reported).items():
        logger.warning("%s: %d more, %d in all.", name, increase, counts[name])
        _reported[name] += increase
