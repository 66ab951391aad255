"""Everything that is particular to uvicorn."""

import asyncio
import socket
from typing import Any

import uvicorn
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from games.live import runtime
from games.live.protocol import MOST_FRAME_BYTES, MOST_UNSENT_BYTES
from speedsite.proxies import Application


class SiteSocket(WebSocketsSansIOProtocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.transport.set_write_buffer_limits(high=MOST_UNSENT_BYTES)

    def pause_writing(self) -> None:
        """A client that has stopped reading is dropped, where uvicorn would wait for it."""
        self.transport.abort()

    async def send(self, message: Any) -> None:
        # uvicorn closes by itself on an oversized frame, and sending after that would raise.
        if not (self.close_sent or self.transport.is_closing()):
            await super().send(message)


class SiteServer(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await runtime.start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # First, so that the sockets closing is not taken for the players leaving.
        await runtime.stop()
        await super().shutdown(sockets)


def serve(application: Application, listener: socket.socket) -> None:
    config = uvicorn.Config(
        application,
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,  # See speedsite.proxies.
        ws=SiteSocket,
        ws_max_size=MOST_FRAME_BYTES,
        ws_per_message_deflate=False,  # It would more than double a table's memory.
        timeout_graceful_shutdown=2,
    )
    SiteServer(config).run(sockets=[listener])
