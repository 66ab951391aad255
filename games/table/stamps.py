"""Timestamps one socket's taps, and knows up to what time they have all arrived.

Times are the table's. docs/developing/fairness.md explains the method.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from games.table.credit import MAX_HOLD_MS, Credit
from games.table.timing import SILENCE_MS, Link, Measure

BURST_MS = 50
"""Messages that a lag spike delayed arrive together, within this long."""
RECHECK_MS = 100


class Stamp(NamedTuple):
    at: int
    held: int
    """How long the link held the tap beyond its allowance, whether or not that was made up for."""
    lost: int
    """How much sooner the tap was made than `at`, if the link is known to have held it."""


class Stamper:
    def __init__(
        self,
        credit: Credit,
        send_ping: Callable[[int], None],
        with_stalls: Callable[[float], float],
    ) -> None:
        """`with_stalls(ms)` is how far back the server's last `ms` of running time reach."""
        self.link = Link()
        self._credit = credit
        self._send_ping = send_ping
        self._with_stalls = with_stalls
        self.forget_times()

    def forget_times(self) -> None:
        """For when the table's time has gone back. Later taps would wait for it to catch up."""
        self.link.forget_times()
        self._send_lag = 0.0
        self._old_send_lag = (0.0, -math.inf)
        """The previous state's send lag, and until when the player may still be looking at it."""
        self._pings: dict[int, float] = {}
        """When each ping since the last answered one was sent."""
        self._heard_until = -math.inf
        """No honest tap from before this is still on its way."""
        self._clock_lag = 0.0
        """How far the player's clock is behind, beyond what their screen explains."""
        self._hold_ended_at = -math.inf
        self._waits: dict[int, tuple[float, float]] = {}
        """By the stamp of the other seat's tap: when it began to wait, and when it last asked."""
        self._waited = 0

    @property
    def _allowance(self) -> int:
        return self.link.measure.allowance if self.link.measure else 0

    def state_sent(self, clock: int, now: float, *, cards_changed: bool) -> None:
        """The player's clock runs from the last state that moved cards, and shares its lag."""
        if cards_changed:
            self._old_send_lag = self._our_lag(now), now + self._allowance
            self._send_lag = self._clock_lag = 0
        self._send_lag = max(self._send_lag, now - clock)

    def ping(self, now: float) -> None:
        number = self.link.ping(now)
        self._pings = {n: sent for n, sent in self._pings.items() if self.link.awaits(n)}
        self._pings[number] = now
        self._send_ping(number)

    def pong(self, number: int, at: float | None, now: float, screen: float = 0) -> Measure | None:
        """A connection keeps order, so every tap made before this answer is in."""
        if (sent := self._pings.get(number)) is not None:
            self._pings = {n: when for n, when in self._pings.items() if n > number}
            if self._is_overdue(sent, now):
                self._hold_ended_at = now
            # No later tap can be stamped before the player's clock, or before the next state.
            on_their_clock = sent - self._our_lag(now) if at is None else min(at, sent)
            self._heard_until = max(self._heard_until, on_their_clock)
            behind = sent - max(on_their_clock, sent - SILENCE_MS)
            self._clock_lag = max(0, behind - self.link.screen)
            self._end_waits(self._heard_until, now)
        return self.link.pong(number, now, screen)

    def stamp(self, at: float | None, now: float, *, contested: bool) -> Stamp:
        """Accept the claimed time `at`, within the allowance, our own stalls and the credit."""
        if at is None:
            usual = self.link.measure.round_trip if self.link.measure else 0
            at = now - usual
        free = min(now - self._allowance, max(self._heard_until, self._earliest(now, 0)))
        claimed = max(at, self._heard_until)
        held = math.ceil(free - claimed) if at >= now - SILENCE_MS and self.link.measure else 0
        proven = held > 0 and self._shows_a_hold(held, now)
        wanted = 0 < held <= MAX_HOLD_MS and (contested or proven)
        granted = wanted and self._credit.spend(held, now, proven=proven)
        earliest = claimed if granted else free
        stamp = self.link.clamp(at, math.floor(earliest), int(now))
        self._heard_until = max(self._heard_until, stamp)
        lost = max(0, stamp - math.ceil(claimed)) if proven else 0
        return Stamp(stamp, held if granted or proven else 0, lost)

    def time_to_clear(self, stamp: int, now: float) -> float:
        """0 if no tap from before `stamp` can still come. Else ping, and say when to look again."""
        if (measure := self.link.measure) is None:
            return 0
        earliest = self._earliest(now, self._credit.longest_hold(now))
        if max(self._heard_until, earliest) >= stamp:
            self._end_waits(stamp, now)
            return 0
        # Sent any sooner, it might find the player's clock short of `stamp`.
        jitter = max(0, measure.allowance - measure.round_trip)
        ask_at = stamp + jitter + self.link.screen + self._clock_lag
        since, _ = self._waits.get(stamp, (max(now, stamp + jitter), now))
        self._waits[stamp] = since, now
        if not any(sent >= ask_at for sent in self._pings.values()):
            if now < ask_at:
                return min(ask_at - now, stamp - earliest, RECHECK_MS)
            late = now - max(since, ask_at)  # The server's doing, so not the link's wait.
            self._waits = {
                key: (began + late, asked) for key, (began, asked) in self._waits.items()
            }
            self.ping(now)
        return min(stamp - earliest, RECHECK_MS)

    def take_wait(self) -> int:
        """How long taps have waited for this link beyond its allowance, since the last call."""
        waited, self._waited = self._waited, 0
        return waited

    def _earliest(self, now: float, credit: float) -> float:
        """The earliest stamp that a tap arriving now could get with this much credit."""
        return now - self._with_stalls(self._allowance + credit) - self._our_lag(now)

    def _our_lag(self, now: float) -> float:
        old, until = self._old_send_lag
        return max(self._send_lag, old if now < until else 0)

    def _is_overdue(self, ping_sent: float, now: float) -> bool:
        """A ping waits for no frame, so it has only the link's share of the allowance."""
        return now - ping_sent > self._allowance - self.link.screen

    def _shows_a_hold(self, ms: int, now: float) -> bool:
        overdue = any(self._is_overdue(sent, now) for sent in self._pings.values())
        return overdue or now - self._hold_ended_at < BURST_MS or self._clock_lag > ms / 2

    def _end_waits(self, until: float, now: float) -> None:
        """Keeping the other seat waiting costs credit too, or it would be a way to slow them."""
        if not self._waits:
            return
        ended = [self._waits.pop(stamp) for stamp in tuple(self._waits) if stamp <= until]
        # A tap that has stopped asking is no longer waiting.
        began = min((since for since, asked in ended if now - asked < 2 * RECHECK_MS), default=now)
        waited = min(self._earliest(now, 0) - began, MAX_HOLD_MS)
        if waited >= 1:
            self._credit.spend(min(waited, self._credit.longest_hold(now)), now)
            self._waited += round(waited)
