"""One timer for many callers. With one each, the loop's heap of timers would slow every tap."""

import asyncio
from collections.abc import Callable
from functools import partial

from realtime.clock import local_ms

GRAIN_MS = 20


class PingTimer:
    """Calls each callback once a period. Those added within the same grain of it go together."""

    def __init__(self, period_ms: int) -> None:
        self._period = period_ms
        self._groups: dict[int, set[Callable[[], None]]] = {}

    def add(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Gives the function that stops it."""
        phase = int(local_ms()) % self._period // GRAIN_MS * GRAIN_MS
        if phase not in self._groups:
            self._groups[phase] = set()
            self._wait_for(phase)
        self._groups[phase].add(callback)
        return partial(self._groups[phase].discard, callback)

    def _wait_for(self, phase: int) -> None:
        # A group keeps its phase, or each hiccup would merge groups until all came at once.
        late_by = (local_ms() - phase + GRAIN_MS) % self._period - GRAIN_MS
        asyncio.get_running_loop().call_later(
            (self._period - late_by) / 1000, self._ping_group, phase
        )

    def _ping_group(self, phase: int) -> None:
        if group := self._groups[phase]:
            self._wait_for(phase)
            for callback in tuple(group):
                callback()
        else:
            del self._groups[phase]
