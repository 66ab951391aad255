"""Background work: once, for ever, or repeated, in each process or in one of the site's."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeAlias

from realtime.errors import UnavailableError
from realtime.redis.lease_stores import LeaseStore

logger = logging.getLogger(__name__)

Work: TypeAlias = Callable[[], Awaitable[object]]

RESTART_S = 0.5
MAX_POLL_S = 30
"""The longest gap between attempts to take a site-wide job's lock."""


class Jobs:
    def __init__(self, store: LeaseStore) -> None:
        self._store = store
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` once. It outlives whatever started it."""
        # In a request's context, the task would lose its executor when that request ended.
        task = asyncio.create_task(work, context=contextvars.Context())
        self._running.add(task)
        task.add_done_callback(self._finished)

    def keep_running(self, work: Work) -> None:
        """For work that never ends. If it does, it is started again."""
        self.start(_repeat(work, before_s=0, after_s=RESTART_S))

    def every(self, seconds: float, work: Work) -> None:
        """Repeat `work` in this process. A failure only skips a turn."""
        self.start(_repeat(work, before_s=seconds, after_s=0))

    def once_per_site(self, name: str, seconds: float, work: Work) -> None:
        """Repeat `work` in whichever process asks first, as long as any is running.

        The lock lasts `seconds` and is never released, so longer work may overlap the next run.
        """

        async def work_if_first() -> None:
            if await self._store.try_lock(name, round(seconds * 1000)):
                await work()

        self.every(min(seconds, MAX_POLL_S), work_if_first)

    async def cancel(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("A background task failed.", exc_info=error)


async def _repeat(work: Work, *, before_s: float, after_s: float) -> None:
    while True:
        await asyncio.sleep(before_s)
        try:
            await work()
        except UnavailableError as error:
            logger.debug("A background job waits for an outage to end. %s", error)
        except Exception:
            logger.exception("A background job failed, and will run again.")
        await asyncio.sleep(after_s)
