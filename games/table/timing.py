"""A connection's round trips and its screen's delay, and how far back they let a tap be stamped.

docs/developing/fairness.md explains why this works.
"""

import math
from collections import deque
from typing import NamedTuple

MAX_ALLOWANCE_MS = 300
"""For the link and the screen together."""
MAX_SCREEN_MS = 200
SCREEN_REPORTS = 10
"""The longest of this many counts, so a delay cannot be claimed for a race and then hidden."""
SLACK_MS = 5
USUAL = 0.85
"""The share of round trips that count as usual."""
OUTLIER = 2
"""A round trip is an outlier if it is past the usual ones by this many times their spread."""
SKEW = 3
"""The slowest trip is believed up to this many times as far above the median as the quickest is
below. Delaying a few pongs moves neither."""
MAX_JITTER_MS = 60
SAMPLES = 40
BURST_PINGS = 20
BURST_GAP_MS = 10
PING_GAP_MS = 2_000
SILENCE_MS = 5_000
OPEN_PINGS = 32


class Measure(NamedTuple):
    round_trip: int
    """The median, plus the screen's delay."""
    allowance: int


class Link:
    """One connection's round trips, and the order of its taps."""

    def __init__(self) -> None:
        self.measure: Measure | None = None
        self.screen = 0.0
        """How long the client says that it takes to draw a card and to notice a tap."""
        self._screens: deque[float] = deque(maxlen=SCREEN_REPORTS)
        self._pings = 0
        self._unanswered: dict[int, float] = {}
        self._trips: deque[float] = deque(maxlen=SAMPLES)
        self._last_stamp = 0

    @property
    def in_burst(self) -> bool:
        """Whether to follow a pong with a ping. One at a time, a hiccup spoils only one sample."""
        return len(self._trips) < BURST_PINGS and not self._unanswered

    def ping(self, now: float) -> int:
        """Note a ping sent at `now`, and give its number."""
        self._pings += 1
        self._unanswered[self._pings] = now
        self._unanswered.pop(self._pings - OPEN_PINGS, None)
        return self._pings

    def forget_times(self) -> None:
        self._unanswered.clear()
        self._last_stamp = 0

    def awaits(self, number: int) -> bool:
        return number in self._unanswered

    def pong(self, number: int, now: float, screen: float = 0) -> Measure | None:
        """Note an answer. Gives the new measure if it has moved enough to tell the table."""
        sent = self._unanswered.pop(number, None)
        # A phone that slept answers its backlog at once, which says nothing about its link.
        if sent is None or now - sent > SILENCE_MS:
            return None
        self._trips.append(now - sent)
        if screen or self.screen:
            self._screens.append(min(max(screen, 0), MAX_SCREEN_MS))
            self.screen = max(self._screens)
        measure = self._settled(self._measured())
        if measure == self.measure:
            return None
        self.measure = measure
        return measure

    def clamp(self, at: float, earliest: int, arrival: int) -> int:
        """The stamp for a tap's claimed time `at`. It never comes before the last tap's."""
        self._last_stamp = int(max(min(at, arrival), earliest, self._last_stamp))
        return self._last_stamp

    def _measured(self) -> Measure:
        trips = sorted(self._trips)
        median, usual = trips[len(trips) // 2], trips[math.ceil(USUAL * len(trips)) - 1]
        jitter = min(SKEW * (median - trips[0]), MAX_JITTER_MS)
        high = min(trips[-1], usual + OUTLIER * (usual - median), median + jitter)
        # A slow screen counts as if every pong had come that much later.
        allowance = math.ceil(high + self.screen) + SLACK_MS
        return Measure(round(median + self.screen), min(allowance, MAX_ALLOWANCE_MS))

    def _settled(self, fresh: Measure) -> Measure:
        """Widen at once but narrow only for a large change, so that the window changes rarely."""
        old = self.measure
        if old is None or fresh.allowance > old.allowance + SLACK_MS // 2:
            return fresh
        narrower = fresh.allowance < old.allowance - max(SLACK_MS, old.allowance // 5)
        drifted = abs(fresh.round_trip - old.round_trip) > max(SLACK_MS, old.round_trip // 5)
        return fresh if narrower or drifted else old
