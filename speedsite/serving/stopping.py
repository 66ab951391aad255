"""What a worker does between closing its listener and ending, on either server."""

import asyncio
import contextlib
import logging
from typing import Any

from realtime import runtime
from speedsite.http.proxies import Application
from speedsite.serving.deadlines import Deadlines
from speedsite.serving.upgrades import Upgrades

logger = logging.getLogger(__name__)

FINISH_WITHIN_S = 5
LAST_REQUEST_S = 0.5
"""For a request that is on its way over a connection that is already open."""
POLL_S = 0.05


class Requests:
    """Wraps the site, to know whether it is still answering any."""

    def __init__(self, application: Application) -> None:
        self.deadlines = Deadlines()
        self.upgrades = Upgrades(application)
        self._application = application
        self._answering = 0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self._answering += 1
        try:
            await self._application(scope, receive, send)
        finally:
            self._answering -= 1

    async def finish(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(FINISH_WITHIN_S):
                while True:
                    await asyncio.sleep(POLL_S)  # First, so that new connections are counted.
                    if not (self._answering or self.deadlines.any_waiting):
                        return


async def wind_down(requests: Requests) -> None:
    """A seat that could not be handed over in time is freed by the end of the lease."""
    try:
        requests.deadlines.shorten(LAST_REQUEST_S)
        await runtime.hand_over()
        await requests.finish()
        # Before any socket is closed, which would be taken for its player leaving.
        await runtime.stop()
    except Exception:
        logger.exception("The live runtime did not stop cleanly.")
    await requests.upgrades.close_all()
