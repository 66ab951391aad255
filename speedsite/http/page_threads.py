"""Threads that are kept from one page to the next, each with its connection to SQLite.

Django would start a thread for every request. Connecting, and reading the schema, then costs a
fifth of a small page.
"""

import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from asgiref.sync import ThreadSensitiveContext
from django.db import connections

MAX_IDLE = 16
LIFE_S = 60
"""Threads are replaced, because one whose priority was lowered cannot raise it again."""


class PageThreads:
    def __init__(self) -> None:
        self._idle: list[tuple[ThreadPoolExecutor, float]] = []

    @asynccontextmanager
    async def lend(self) -> AsyncIterator[None]:
        """Inside this, synchronous code runs on a thread that no other request is using."""
        thread, started_at = self._idle.pop() if self._idle else _new_thread()
        is_kept = False
        try:
            async with ThreadSensitiveContext(executor=thread):
                yield
            is_kept = len(self._idle) < MAX_IDLE and time.monotonic() - started_at < LIFE_S
        finally:
            if is_kept:
                self._idle.append((thread, started_at))
            else:
                # Django skips `request_finished` when a streamed response raises, or when the
                # server cancels the request.
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)


def _new_thread() -> tuple[ThreadPoolExecutor, float]:
    return ThreadPoolExecutor(1, "speed-page"), time.monotonic()
