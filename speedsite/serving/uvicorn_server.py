"""Everything that is particular to uvicorn."""

import asyncio
import contextlib
import socket
from functools import partial
from typing import Any

import uvicorn
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from realtime import runtime
from realtime.sockets.messages import MAX_FRAME_BYTES, MAX_UNSENT_BYTES
from speedsite.http.proxies import Application
from speedsite.serving import frames
from speedsite.serving.siblings import Siblings
from speedsite.serving.stopping import Requests, wind_down
from speedsite.serving.uvicorn_http import SiteHttp
from speedsite.serving.worker import BACKLOG


class SiteSocket(WebSocketsSansIOProtocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.transport.set_write_buffer_limits(high=MAX_UNSENT_BYTES)
        self._splitter = frames.FrameSplitter()
        self._fast_path = frames.FastPath()

    async def run_asgi(self) -> None:
        self._fast_path.offer(self.scope, self.write_text)
        await super().run_asgi()

    def data_received(self, data: bytes) -> None:
        if self.handshake_complete:
            self._splitter.feed(data, self._receive_text, super().data_received)
        else:
            super().data_received(data)

    def _receive_text(self, text: str) -> None:
        if self._is_open() and not (self.queue.empty() and self._fast_path.took(text)):
            # uvicorn stops reading at every message. It is enough to stop once one has to wait.
            if not (self.queue.empty() or self.read_paused):
                self.read_paused = True
                self.transport.pause_reading()
            self.queue.put_nowait({"type": "websocket.receive", "text": text})

    def write_text(self, payload: bytes) -> None:
        if self._is_open():
            self.transport.write(frames.text_frame(payload))

    def pause_writing(self) -> None:
        """A client that has stopped reading is dropped, where uvicorn would wait for it."""
        self.transport.abort()

    async def send(self, message: Any) -> None:
        # uvicorn closes by itself on an oversized frame, and sending after that would raise.
        if self._is_open():
            await super().send(message)

    def _is_open(self) -> bool:
        return not (self.close_sent or self.transport.is_closing())


class SiteServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, requests: Requests, siblings: Siblings) -> None:
        super().__init__(config)
        self._requests = requests
        self._siblings = siblings

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        jobs = (await runtime.start()).jobs
        await super().startup(sockets)
        self._siblings.start(lambda *passed: jobs.start(self._adopt(*passed)))

    async def _adopt(self, connection: socket.socket, request: bytes) -> None:
        make: Any = self.config.http_protocol_class
        http = make(config=self.config, server_state=self.server_state, app_state={})
        with contextlib.suppress(OSError):  # The client may have gone meanwhile.
            await asyncio.get_running_loop().connect_accepted_socket(lambda: http, connection)
            http.data_received(request)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._siblings.stop()
        for server in self.servers:
            server.close()
        for listener in sockets or ():
            listener.close()
        await wind_down(self._requests)
        await super().shutdown(sockets)


def serve(application: Application, listener: socket.socket) -> None:
    requests, siblings = Requests(application), Siblings()
    config = uvicorn.Config(
        requests,
        backlog=BACKLOG,
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,  # See speedsite.http.proxies.
        http=partial(SiteHttp, deadlines=requests.deadlines, siblings=siblings),  # type: ignore[arg-type]
        ws=SiteSocket,
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,  # It would more than double a table's memory.
        timeout_graceful_shutdown=1,
    )
    SiteServer(config, requests, siblings).run(sockets=[listener])
