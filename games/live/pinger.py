"""When to ping a player's socket, and whether it has fallen silent."""

import asyncio
from collections.abc import Callable

from games.table.timing import BURST_GAP_MS, PING_GAP_MS, SILENCE_MS
from realtime.clock import local_ms
from realtime.process import Process


class Pinger:
    def __init__(
        self, process: Process, ping: Callable[[], None], on_change: Callable[[], None]
    ) -> None:
        """`on_change` is called when `is_silent` is set or cleared."""
        self.is_silent = False
        self._process = process
        self._ping = ping
        self._on_change = on_change
        self._heard_at = local_ms()
        self._ping_due = 0.0
        self._timers: dict[Callable[[], None], asyncio.TimerHandle] = {}
        self._is_stopped = False

    def start(self) -> None:
        self._ping()
        self._process.scheduler.call_at(self._ping_due, self._beat)

    def stop(self) -> None:
        self._is_stopped = True
        while self._timers:
            self._timers.popitem()[1].cancel()

    def note_ping(self) -> None:
        """A race sends pings too, and each puts off the next."""
        self._ping_due = local_ms() + PING_GAP_MS

    def note_message(self) -> None:
        self._heard_at = local_ms()
        if self.is_silent:
            self.is_silent = False
            self._on_change()

    def ping_soon(self) -> None:
        self._later(BURST_GAP_MS, self._ping)

    def _beat(self) -> None:
        if self._is_stopped:
            return
        if (late := local_ms() - self._ping_due) >= 0:
            self._ping()
            # Keep this socket's phase, or after a stall all sockets would ping together.
            self._ping_due -= late % PING_GAP_MS
        self._check_silence()
        self._process.scheduler.call_at(self._ping_due, self._beat)

    def _check_silence(self) -> None:
        quiet_ms = local_ms() - self._heard_at
        if quiet_ms + PING_GAP_MS <= SILENCE_MS:
            return  # The next beat is soon enough.
        # Leave out the event loop's stalls, in which no ping was sent or pong read.
        patience = self._process.stalls.extend(SILENCE_MS) - quiet_ms
        if patience <= 0:
            self.is_silent = True
            self._on_change()
        elif patience < PING_GAP_MS:
            self._later(patience, self._check_silence)

    def _later(self, ms: float, callback: Callable[[], None]) -> None:
        if earlier := self._timers.get(callback):
            earlier.cancel()
        self._timers[callback] = asyncio.get_running_loop().call_later(ms / 1000, callback)
