"""How fast one socket may send."""

from realtime.clock import local_ms

MAX_PER_SECOND = 20
BURST = 40
MAX_REFUSED = 100
"""A socket that goes on after this many refusals, with no let-up, is closed."""


class Throttle:
    """A token bucket."""

    def __init__(self) -> None:
        self._tokens = float(BURST)
        self._filled_at = local_ms()
        self._refused = 0

    @property
    def is_flooded(self) -> bool:
        return self._refused > MAX_REFUSED

    def admit(self) -> bool:
        now = local_ms()
        self._tokens = min(BURST, self._tokens + (now - self._filled_at) * MAX_PER_SECOND / 1000)
        self._filled_at = now
        if self._tokens < 1:
            self._refused += 1
            return False
        if self._tokens == BURST:
            self._refused = 0
        self._tokens -= 1
        return True
