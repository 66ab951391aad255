"""A fake clock, and wires with a chosen delay."""

import heapq
import itertools
from random import Random
from typing import NamedTuple


class World:
    def __init__(self, seed):
        self.rng = Random(seed)
        self.now = 0.0
        self._events = []
        self._order = itertools.count()

    def at(self, time, action, *arguments):
        heapq.heappush(self._events, (max(time, self.now), next(self._order), action, arguments))

    def after(self, ms, action, *arguments):
        self.at(self.now + ms, action, *arguments)

    def advance(self):
        self.now, _, action, arguments = heapq.heappop(self._events)
        action(*arguments)


class Spikes(NamedTuple):
    """Everything stops for `ms`, every `every_ms`."""

    ms: int = 200
    every_ms: int = 3_000

    def remaining(self, now):
        return max(0, self.ms - (now + self.every_ms / 2) % self.every_ms)


class Wire:
    """One direction of a connection. Jitter is exponential, and order is kept, as TCP keeps it."""

    def __init__(self, world, delay_ms, jitter_ms, deliver, spikes=None):
        self.world, self.delay_ms, self.jitter_ms = world, delay_ms, jitter_ms
        self.open = True
        self._deliver, self._spikes = deliver, spikes
        self._free_at = 0.0

    def send(self, message):
        jitter = self.world.rng.expovariate(1 / self.jitter_ms) if self.jitter_ms else 0
        self._free_at = max(self._free_at, self.world.now + self.delay_ms + jitter)
        if self._spikes:
            self._free_at += self._spikes.remaining(self._free_at)
        self.world.at(self._free_at, self._arrive, message)

    def stall(self, ms):
        self._free_at = max(self._free_at, self.world.now + ms)

    def _arrive(self, message):
        if self.open:
            self._deliver(message)
