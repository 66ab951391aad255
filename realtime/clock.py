"""The store's time, read locally. Every process keeps to it, whatever its machine's clock says."""

import time
from collections import deque

READINGS = 16
JUMP_MS = 50
STEP_MS = 200


def local_ms() -> float:
    return time.monotonic() * 1000


class Clock:
    def __init__(self) -> None:
        self._offset = 0.0
        self._readings: deque[tuple[float, float]] = deque(maxlen=READINGS)

    def now(self) -> float:
        return local_ms() + self._offset

    def set(self, store_time: float, asked_at: float, answered_at: float) -> bool:
        """Take in one reading, and say whether the time has jumped by more than `STEP_MS`.

        The reading with the shortest round trip is the most exact.
        """
        trip = answered_at - asked_at
        offset = store_time - (asked_at + answered_at) / 2
        jump = abs(offset - self._offset) - trip
        if jump > JUMP_MS:
            self._readings.clear()  # This machine slept, or the store's clock was set.
        self._readings.append((trip, offset))
        self._offset = min(self._readings)[1]
        return jump > STEP_MS
