"""When the event loop was not running. What it reads afterwards may have waited all that time."""

import asyncio
from collections import deque
from collections.abc import Callable

from realtime.clock import local_ms

BEAT_MS = 20
IDLE_BEAT_MS = 250
LATE_MS = 10
"""A beat later than this shows a stall."""
CATCH_UP_MS = BEAT_MS + LATE_MS
"""A stall lasts until what piled up during it has been read. Any slower is another stall."""
REMEMBERED = 32


class Stalls:
    def __init__(self, clock: Callable[[], float] = local_ms) -> None:
        self._clock = clock
        self._spans: deque[tuple[float, float]] = deque(maxlen=REMEMBERED)
        self._beat_at = clock()
        self._gap = float("inf")

    def beat(self, next_in_ms: float) -> float:
        """Note that the loop is running, and when it will say so again. Gives the stall before."""
        now = self._clock()
        stalled = self._stalled_now(now)
        if stalled:
            self._spans.append((self._beat_at, now + CATCH_UP_MS))
        late = now - self._beat_at - self._gap
        self._beat_at, self._gap = now, next_in_ms
        return late if stalled else 0

    def extend(self, running_ms: float) -> float:
        """How far back the last `running_ms` of running time reach."""
        now = self._clock()
        cursor = self._beat_at if self._stalled_now(now) else now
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
            gap = BEAT_MS if is_busy() else IDLE_BEAT_MS
            if stalled_ms := self.beat(gap):
                on_stall(stalled_ms)
            await asyncio.sleep(gap / 1000)

    def _stalled_now(self, now: float) -> bool:
        return now - self._beat_at > self._gap + LATE_MS
