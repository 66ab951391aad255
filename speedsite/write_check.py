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

from speedsite import outage

logger = logging.getLogger(__name__)

MIN_INTERVAL_S = 1
MAX_WAIT_S = 0.25


class WriteCheck:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "speed-health")  # No result queues behind it.
        self._attempt: Future[None] | None = None
        self._started_at = -math.inf
        self._worked = True

    async def passes(self) -> bool:
        """While a write waits its turn the last answer stands, so busy is down only if it lasts."""
        due = time.monotonic() > self._started_at + MIN_INTERVAL_S
        if self._attempt is None or (due and self._attempt.done()):
            self._started_at = time.monotonic()
            self._attempt = self._thread.submit(self._write)
        left_s = self._started_at + MAX_WAIT_S - time.monotonic()
        if left_s > 0 and not self._attempt.done():
            await asyncio.wait([asyncio.wrap_future(self._attempt)], timeout=left_s)
        # A full disk can still have room for our one row, in a page that the table has already.
        was_full = outage.seconds_since_full() < settings.SPEED_DATABASE_TIMEOUT_MS / 1000
        return self._worked and not was_full

    def _write(self) -> None:
        try:
            with transaction.atomic():
                key = get_random_string(40)
                Session.objects.create(session_key=key, expire_date=timezone.now()).delete()
        except Error as error:
            if self._worked:
                logger.warning("The database takes no writes (%s).", str(error).partition("\n")[0])
            self._worked = False
        else:
            self._worked = True
        finally:
            connection.close()
