"""One timer for every table and socket.

Waking costs a process more than a move does. So it wakes at most once in `GAP_MS`, and does all
that is due together. A quiet process is never late for that, and a busy one by less than a frame.
"""

import asyncio
import contextvars
import logging
from collections.abc import Callable
from heapq import heappop, heappush
from math import ceil, inf

from realtime.clock import local_ms

logger = logging.getLogger(__name__)

GAP_MS = 8


class Scheduler:
    def __init__(self) -> None:
        self._calls: dict[int, list[Callable[[], None]]] = {}
        self._times: list[int] = []
        """A heap of the keys of `_calls`."""
        self._timer: asyncio.TimerHandle | None = None
        self._wake_at = inf
        self._woke_at = -inf

    def call_at(self, ms: float, callback: Callable[[], None]) -> None:
        """At this local time, or soon after. There is no cancelling: `callback` has to check."""
        when = ceil(ms)
        if calls := self._calls.get(when):
            calls.append(callback)
            return
        self._calls[when] = [callback]
        heappush(self._times, when)
        if max(when, self._woke_at + GAP_MS) < self._wake_at:
            self._set_timer()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._wake_at = max(self._times[0], self._woke_at + GAP_MS)
        # uvloop rounds to whole milliseconds, and would spin through the last half of one.
        self._timer = asyncio.get_running_loop().call_later(
            ceil(self._wake_at - local_ms()) / 1000, self._wake, context=contextvars.Context()
        )

    def _wake(self) -> None:
        now, due = local_ms(), []
        while self._times and self._times[0] <= now:
            due += self._calls.pop(heappop(self._times))
        if due:
            self._woke_at = now
        self._timer, self._wake_at = None, -inf
        for callback in due:
            try:
                callback()
            except Exception:
                logger.exception("A scheduled call failed.")
        self._wake_at = inf
        if self._times:
            self._set_timer()
