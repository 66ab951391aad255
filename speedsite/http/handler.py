"""Django's ASGI handler, made to render each page on one thread from start to end."""

from http import HTTPStatus
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import connections
from django.http import HttpRequest, HttpResponseBase

from speedsite.http.page_threads import PageThreads


class PageHandler(ASGIHandler):
    def __init__(self) -> None:
        super().__init__()
        self._threads = PageThreads()

    def load_middleware(self, is_async: bool = False) -> None:
        """The views are synchronous. In async mode each middleware would visit a thread twice."""
        super().load_middleware(is_async=False)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        async with self._threads.lend():
            await super().handle(scope, receive, send)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)

    async def send_response(self, response: HttpResponseBase, send: Any) -> None:
        try:
            await super().send_response(response, send)
        finally:
            # A half-read query would keep an old snapshot open for this thread's next page.
            if response.streaming or response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
                await sync_to_async(connections.close_all)()
