"""Whether the database takes writes, found out by making one, at most once a second."""

import asyncio
import logging
import math
import time
from concurrent.futures import Future, ThreadPoolExecutor

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error, connection, transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from realtime.db import outages

logger = logging.getLogger(__name__)

MIN_INTERVAL_S = 1
MAX_WAIT_S = 0.25
STUCK_S = 1


class WriteCheck:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "speed-health")  # So that it delays no game's result.
        self._attempt: Future[None] | None = None
        self._started_at = -math.inf
        self._worked = True
        self._waits: list[tuple[float, float]] = []
        """When each recent write got through, and how long it had waited."""

    async def passes(self) -> bool:
        """For /healthz. The last result stands while a write waits, until that times out."""
        await self._ask(MAX_WAIT_S)
        return self._is_working

    async def is_prompt(self) -> bool:
        """For game clocks, which must learn of a lock sooner than the time-out would tell."""
        await self._ask(STUCK_S)
        return not self.is_failing

    @property
    def is_failing(self) -> bool:
        """From the latest attempt, without making another.

        A wait like recent ones means busy, not failing. Otherwise a busy database could restart
        the wait for a no-show for ever.
        """
        usual_s = max((wait for _, wait in self._waits_before(self._started_at)), default=0)
        is_stuck = time.monotonic() - self._started_at >= max(STUCK_S, 2 * usual_s)
        return (self.is_waiting and is_stuck) or not self._is_working

    @property
    def is_waiting(self) -> bool:
        return self._attempt is not None and not self._attempt.done()

    @property
    def _is_working(self) -> bool:
        # A full disk can still have room for our one row, in a page that the table has already.
        was_full = outages.seconds_since_full() < settings.SPEED_DATABASE_TIMEOUT_MS / 1000
        return self._worked and not was_full

    async def _ask(self, wait_s: float) -> None:
        due = time.monotonic() > self._started_at + MIN_INTERVAL_S
        if self._attempt is None or (due and self._attempt.done()):
            self._started_at = time.monotonic()
            self._attempt = self._thread.submit(self._try)
        left_s = self._started_at + wait_s - time.monotonic()
        if left_s > 0 and not self._attempt.done():
            await asyncio.wait([asyncio.wrap_future(self._attempt)], timeout=left_s)

    def _waits_before(self, moment: float) -> list[tuple[float, float]]:
        since = moment - settings.SPEED_NO_SHOW_MS / 1000
        return [(at, wait) for at, wait in self._waits if at > since]

    def _try(self) -> None:
        try:
            try_a_write()
        except Error as error:
            if self._worked:
                logger.warning("The database takes no writes (%s).", str(error).partition("\n")[0])
            self._worked = False
        else:
            now = time.monotonic()
            if self._worked:
                self._waits = [*self._waits_before(now), (now, now - self._started_at)]
            self._worked = True
        finally:
            connection.close()


@transaction.atomic
def try_a_write() -> None:
    Session.objects.create(session_key=get_random_string(40), expire_date=timezone.now()).delete()


writes = WriteCheck()
