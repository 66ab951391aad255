"""Django's ASGI handler, made to render few pages at once, each on one thread from start to end."""

import asyncio
from http import HTTPStatus
from typing import Any
from weakref import WeakKeyDictionary

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.db import connections
from django.http import HttpRequest, HttpResponseBase

from speedsite.http.page_threads import PageThreads

RENDERED_AT_ONCE = 2
TURN_S = 0.15
POLL_TRIES, POLL_TRY_S = 10, 0.2


class PageHandler(ASGIHandler):
    def __init__(self) -> None:
        super().__init__()
        self._threads = PageThreads()
        self._turns = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore]()

    def load_middleware(self, is_async: bool = False) -> None:
        """The views are synchronous. In async mode each middleware would visit a thread twice."""
        super().load_middleware(is_async=False)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        async with self._threads.lend():
            await super().handle(scope, receive, send)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        """Each page has a thread, and hundreds at once would starve the tables of the GIL.

        A page that takes longer than `TURN_S` is probably blocked, so the next may begin.
        """
        if request.path.startswith((settings.STATIC_URL, "/healthz")):
            return await self._render(request)
        loop = asyncio.get_running_loop()
        turns = self._turns.setdefault(loop, asyncio.Semaphore(RENDERED_AT_ONCE))
        if request.headers.get("X-Live") == "poll":
            await _let_others_go_first(turns)
        await turns.acquire()
        over = loop.create_future()
        over.add_done_callback(lambda _: turns.release())
        timer = loop.call_later(TURN_S, over.cancel)
        try:
            return await self._render(request)
        finally:
            timer.cancel()
            over.cancel()

    async def send_response(self, response: HttpResponseBase, send: Any) -> None:
        try:
            await super().send_response(response, send)
        finally:
            # A half-read query would keep an old snapshot open for this thread's next page.
            if response.streaming or response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
                await sync_to_async(connections.close_all)()

    async def _render(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


async def _let_others_go_first(turns: asyncio.Semaphore) -> None:
    """A background poll gives way to pages that a person is waiting for, for a while."""
    for _ in range(POLL_TRIES):
        if not turns.locked():
            return
        await asyncio.sleep(POLL_TRY_S)
