"""Closes connections that take too long over a request, or that never send one.

A connection has a deadline only while we wait for it: not while it is answered, nor as a WebSocket.
"""

import asyncio
import logging
import math
import time
from collections.abc import Callable

from django.conf import settings

from speedsite.ops import open_files

logger = logging.getLogger(__name__)

MAX_WAITING = 2_048
WARN_EVERY_S = 60

Close = Callable[[], None]


class Deadlines:
    """Each connection is known by the method that closes it."""

    def __init__(self) -> None:
        self._timers: dict[Close, asyncio.TimerHandle] = {}
        self._timeout_s = settings.SPEED_REQUEST_TIMEOUT_MS / 1000
        # Slow clients can come faster than they time out, and must leave files for the rest.
        self._max_waiting = min(MAX_WAITING, open_files.limit() // 2)
        self._warned_at = -math.inf

    def start(self, close: Close) -> None:
        self.cancel(close)
        if len(self._timers) >= self._max_waiting:
            self._make_room()
        loop = asyncio.get_running_loop()
        self._timers[close] = loop.call_later(self._timeout_s, self._expire, close)

    def cancel(self, close: Close) -> None:
        if timer := self._timers.pop(close, None):
            timer.cancel()

    @property
    def any_waiting(self) -> bool:
        return bool(self._timers)

    def shorten(self, seconds: float) -> None:
        self._timeout_s = min(self._timeout_s, seconds)
        for close in tuple(self._timers):
            self.start(close)

    def _expire(self, close: Close) -> None:
        self.cancel(close)
        close()

    def _make_room(self) -> None:
        self._expire(next(iter(self._timers)))
        if time.monotonic() > self._warned_at + WARN_EVERY_S:
            self._warned_at = time.monotonic()
            logger.warning(
                "%d connections have yet to send a whole request. The oldest are being closed.",
                self._max_waiting,
            )
