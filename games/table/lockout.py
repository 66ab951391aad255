"""Briefly locks out a client that keeps sending cards that do not fit. The page never sends one."""

import math

FREE_WRONG_CARDS = 3
FORGIVEN_AFTER_MS = 5_000
LOCK_MS = 500


class Lockout:
    def __init__(self) -> None:
        self._forgiven_at = -math.inf
        """When every wrong card so far will have been forgiven."""
        self._locked_until = -math.inf

    def is_locked(self, now: float) -> bool:
        return now < self._locked_until

    def note_wrong_card(self, now: float) -> None:
        owed = max(0, self._forgiven_at - now)
        if owed > (FREE_WRONG_CARDS - 1) * FORGIVEN_AFTER_MS:
            self._locked_until = now + LOCK_MS
        self._forgiven_at = now + min(
            owed + FORGIVEN_AFTER_MS, FREE_WRONG_CARDS * FORGIVEN_AFTER_MS
        )
