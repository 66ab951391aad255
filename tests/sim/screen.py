"""A slow phone: one thread, which hears of no message or tap while it draws."""

from collections import deque
from typing import NamedTuple

# As in games/js/play/screen-clock.js.
SAMPLES = 20
USUAL = 0.85


class Screen(NamedTuple):
    """A card takes from `least_ms` to `most_ms` to draw."""

    least_ms: int
    most_ms: int
    is_timed: bool = True
    """If not, the page counts from a state's arrival and reports no delay."""


class Phone:
    def __init__(self, world, screen):
        self._world, self._screen = world, screen
        self._taps, self._messages = deque(), deque()
        self._is_drawing = False
        self._draws, self._inputs = deque([0], SAMPLES), deque([0], SAMPLES)

    @property
    def delays(self):
        """What the page has measured: to draw a card, and to hear of a tap."""
        return (
            (_slow_end(self._draws), _slow_end(self._inputs)) if self._screen.is_timed else (0, 0)
        )

    def handle(self, receive, message, is_drawn):
        self._messages.append((receive, message, is_drawn))
        self._work()

    def touch(self, send, tap):
        self._taps.append((send, tap, self._world.now))
        self._work()

    def _work(self):
        """Taps go first, as in a browser."""
        while not self._is_drawing and (self._taps or self._messages):
            if self._taps:
                send, tap, made_at = self._taps.popleft()
                self._inputs.append(self._world.now - made_at)
                send(tap)
                self._draw()
                continue
            receive, message, is_drawn = self._messages.popleft()
            if is_drawn(message):
                self._draw(receive, message)
            else:
                receive(message)

    def _draw(self, receive=None, message=None):
        ms = self._world.rng.uniform(self._screen.least_ms, self._screen.most_ms)
        self._is_drawing = True
        self._world.after(ms, self._drawn, ms, receive, message)

    def _drawn(self, ms, receive, message):
        self._is_drawing = False
        if receive:
            self._draws.append(ms)
            receive(message, 0 if self._screen.is_timed else ms)
        self._work()


def _slow_end(times):
    return round(sorted(times)[int(USUAL * (len(times) - 1))])
