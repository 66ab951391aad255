"""Django's ASGI handler, made to give back its database connection however a request ends."""

import asyncio
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections


class PageHandler(ASGIHandler):
    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().handle(scope, receive, send)
        except BaseException:
            # Django skips `request_finished` when a streamed response raises, or when the server
            # cancels the request. Daphne does that again each second, hence the shield.
            await asyncio.shield(sync_to_async(close_old_connections)())
            raise
