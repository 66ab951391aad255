"""Django's ASGI handler, made to draw few pages at once and to give back its connections."""

import asyncio
from typing import Any
from weakref import WeakKeyDictionary

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseBase

DRAWN_AT_ONCE = 2
TURN_S = 0.15


class PageHandler(ASGIHandler):
    def __init__(self) -> None:
        super().__init__()
        self._turns = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore]()

    def load_middleware(self, is_async: bool = False) -> None:
        """The views are synchronous. In async mode each middleware would visit a thread twice."""
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        """Each page has a thread, and hundreds at once would starve the tables of the GIL.

        A page that outlasts its turn is probably waiting for something, and lets the next begin.
        """
        if request.path.startswith((settings.STATIC_URL, "/healthz")):
            return await sync_to_async(self.get_response)(request)
        loop = asyncio.get_running_loop()
        turns = self._turns.setdefault(loop, asyncio.Semaphore(DRAWN_AT_ONCE))
        await turns.acquire()
        over = loop.create_future()
        over.add_done_callback(lambda _: turns.release())
        timer = loop.call_later(TURN_S, over.cancel)
        try:
            return await sync_to_async(self.get_response)(request)
        finally:
            timer.cancel()
            over.cancel()

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().handle(scope, receive, send)
        except BaseException:
            # Django skips `request_finished` when a streamed response raises, or when the server
            # cancels the request. Daphne does that again each second, hence the shield.
            await asyncio.shield(sync_to_async(close_old_connections)())
            raise
