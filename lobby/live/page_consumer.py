"""The socket of a page with live parts: it says when they may have changed, and fetches them."""

import asyncio
import hashlib
import re
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.json import Decoder

from lobby.live.notifier import Changed
from realtime.consumer import SiteConsumer
from realtime.process import Process
from realtime.sockets import messages
from realtime.sockets.messages import Error
from realtime.sockets.pages import RENDER, Get, Page, http_scope

REFRESH_S = 30
"""A message can be lost, and nobody is told when an invite expires, so pages look this often."""

_CSRF_TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="\w+"')


class PageConsumer(SiteConsumer):
    """It also marks the player as online. Tables open it too."""

    decoder: ClassVar[Decoder[Any]] = Decoder(Get)
    gives_way = False
    """Whether a busy server renders other pages first."""
    _timer: asyncio.TimerHandle | None = None

    async def opened(self, process: Process, user_id: int) -> None:
        self.keep_refreshing()

    def keep_refreshing(self) -> None:
        self.say(Changed())
        self._timer = asyncio.get_running_loop().call_later(REFRESH_S, self.keep_refreshing)

    def clean_up(self) -> None:
        if self._timer:
            self._timer.cancel()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.ending and self.keeps_pace():
            await self.answer(messages.decode(text_data, self.decoder))

    async def answer(self, message: Struct) -> None:
        self.say(await self._fetch(message) if isinstance(message, Get) else message)

    async def _fetch(self, get: Get) -> Page | Error:
        rendered = await self.scope[RENDER](http_scope(self.scope, get, is_poll=self.gives_way))
        if not rendered:
            return Error("unavailable", "ask for this address over HTTP")
        status, html, location = rendered
        # A token is masked anew each time.
        key = hashlib.sha256(_CSRF_TOKEN.sub("", html).encode()).hexdigest()[:16]
        return Page(get.url, status, key, None if key == get.key else html, location)
