"""A budget for lag spikes, so that a client cannot backdate every tap.

A "hold" is the time by which a link delays a tap beyond its usual allowance.
"""

MAX_HOLD_MS = 300
"""The most that one tap can spend."""
MAX_CREDIT_MS = 600
REFILL_MS_A_SECOND = 80
UNPROVEN_PRICE = 3
"""How much more a hold costs when no delayed ping confirms it."""


class Credit:
    """A token bucket. Time that has been paid for once, by a tap or a wait, is free after that."""

    def __init__(self) -> None:
        self._balance = float(MAX_CREDIT_MS)
        self._balance_at = 0.0
        self._paid = (0.0, 0.0)
        self._granted = 0.0

    def longest_hold(self, now: float) -> float:
        """The longest hold, ending now, that could be paid for."""
        start, end = self._paid
        balance = self._refilled(now)
        return min(MAX_HOLD_MS, balance + (end - start if now - end <= balance else 0))

    def spend(self, ms: float, now: float, *, proven: bool = True) -> bool:
        """Pay for a hold of `ms` that ends now. One that costs too much empties the budget.

        Were it paid in part, a client that backdated every tap would always gain a little.
        """
        start, end = self._paid
        overlap = max(0.0, min(now, end) - max(now - ms, start))
        cost = (ms - overlap) * (1 if proven else UNPROVEN_PRICE)
        balance = self._refilled(now)
        self._balance, self._balance_at = max(0.0, balance - cost), now
        if cost <= balance:
            self._paid = (min(start, now - ms) if overlap else now - ms, now)
            self._granted += ms - overlap
        return cost <= balance

    def take_granted(self) -> int:
        """How much has been granted since the last call."""
        granted, self._granted = round(self._granted), 0.0
        return granted

    def _refilled(self, now: float) -> float:
        gained = max(0.0, now - self._balance_at) * REFILL_MS_A_SECOND / 1000
        return min(MAX_CREDIT_MS, self._balance + gained)
