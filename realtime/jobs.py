"""Background tasks that outlive whatever started them."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from realtime.errors import UnavailableError

logger = logging.getLogger(__name__)


class Jobs:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        # In a request's context, the task would lose its executor when that request ended.
        task = asyncio.create_task(work, context=contextvars.Context())
        self._running.add(task)
        task.add_done_callback(self._finished)

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        """Repeat `work` in this process. A failure only skips a turn."""
        self.start(_repeat(seconds, work))

    async def cancel(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("A background task failed.", exc_info=error)


async def _repeat(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await work()
        except UnavailableError as error:
            logger.debug("Skipped %s. %s", work.__name__, error)
        except Exception:
            logger.exception("%s failed.", work.__name__)
