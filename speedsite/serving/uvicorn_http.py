"""Limits on a request's headers and time, which uvicorn lacks. `http.bodies` does the rest."""

import asyncio
import contextlib
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from speedsite.serving.deadlines import Deadlines
from speedsite.serving.handshake import Handshake
from speedsite.serving.upgrades import Upgrades

MAX_HEADER_BYTES = 64 * 1024


class SiteHttp(HttpToolsProtocol):
    def __init__(
        self, *args: Any, deadlines: Deadlines, upgrades: Upgrades, **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self._deadlines = deadlines
        self._upgrades = upgrades
        self._header_bytes = 0
        """All of the unfinished request but its body, so trailers count too."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._reset_deadline()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadlines.cancel(self._close)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._header_bytes += len(data)
        super().data_received(data)
        if self._header_bytes > MAX_HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's headers are too large.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._reset_deadline()  # The time spent idle does not count.

    def on_body(self, body: bytes) -> None:
        self._header_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()
        self._reset_deadline()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._reset_deadline()

    def handle_websocket_upgrade(self) -> None:
        handshake = Handshake(self.scope["method"].encode(), self.url, self.headers)
        with contextlib.suppress(OSError):  # Out of files.
            self._upgrades.take(self.transport.get_extra_info("socket").dup(), handshake)
        self.transport.abort()  # Closes only uvicorn's copy.

    def _reset_deadline(self) -> None:
        cycle = self.cycle
        answering = self.pipeline or (cycle and not (cycle.more_body or cycle.response_complete))
        if answering or self.transport.is_closing():
            self._deadlines.cancel(self._close)
        else:
            self._deadlines.start(self._close)

    def _close(self) -> None:
        self.transport.close()  # Not abort(): the end of a download may be unsent.
