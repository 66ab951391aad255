"""When the event loop was not running. What it reads afterwards may have waited all that time."""

import asyncio
from collections import deque
from collections.abc import Callable

from realtime.clock import local_ms

HEARTBEAT_MS = 20
IDLE_HEARTBEAT_MS = 250
LATE_MS = 10
"""A heartbeat later than this shows a stall."""
CATCH_UP_MS = HEARTBEAT_MS + LATE_MS
"""A stall lasts until what piled up during it has been read. Any slower is another stall."""
REMEMBERED = 32


class Stalls:
    def __init__(self, clock: Callable[[], float] = local_ms) -> None:
        self._clock = clock
        self._spans: deque[tuple[float, float]] = deque(maxlen=REMEMBERED)
        self._heartbeat_at = clock()
        self._gap = float("inf")

    def heartbeat(self, next_in_ms: float) -> float:
        """Record a heartbeat, and when the next is due. Gives the length of any stall before it."""
        now = self._clock()
        stalled = self._stalled_now(now)
        if stalled:
            runs_on = self._spans and self._spans[-1][1] >= self._heartbeat_at
            start = self._spans.pop()[0] if runs_on else self._heartbeat_at
            self._spans.append((start, now + CATCH_UP_MS))
        late = now - self._heartbeat_at - self._gap
        self._heartbeat_at, self._gap = now, next_in_ms
        return late if stalled else 0

    def extend(self, running_ms: float) -> float:
        """`running_ms`, lengthened by the stalls that fell within that much running time."""
        now = self._clock()
        cursor = self._heartbeat_at if self._stalled_now(now) else now
        for start, end in reversed(self._spans):
            ran = max(0, cursor - end)
            if ran > running_ms:
                break
            running_ms -= ran
            cursor = min(cursor, start)
        return now - cursor + running_ms

    async def keep_watching(
        self, is_busy: Callable[[], bool], on_stall: Callable[[float], None]
    ) -> None:
        while True:
            gap = HEARTBEAT_MS if is_busy() else IDLE_HEARTBEAT_MS
            if stalled_ms := self.heartbeat(gap):
                on_stall(stalled_ms)
            await asyncio.sleep(gap / 1000)

    def _stalled_now(self, now: float) -> bool:
        return now - self._heartbeat_at > self._gap + LATE_MS
