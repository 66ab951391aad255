"""A request for a WebSocket, and its answer. All of picows's setting up is here."""

import asyncio
import logging
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

import aiofastnet
from msgspec import Struct
from picows import WSAutoPingStrategy, WSListener, WSUpgradeResponse, WSUpgradeResponseWithListener

# Not in picows's manual, whose only server is one that listens on a port of its own.
from picows.picows import WSProtocol  # type: ignore[attr-defined]

from realtime.sockets.messages import MAX_FRAME_BYTES, MAX_UNSENT_BYTES

PING_AFTER_S, PONG_WITHIN_S = 20, 15
MAX_UNREAD_BYTES = 64 * 1024
"""picows grows its buffer to fit whatever the kernel holds, and parses all of that in one go."""


class Handshake(Struct, frozen=True):
    method: bytes
    target: bytes
    headers: list[tuple[bytes, bytes]]
    """With names in lower case."""

    def header(self, name: bytes) -> bytes:
        return b",".join(value for each, value in self.headers if each == name)

    def scope(self, connection: socket.socket) -> dict[str, Any]:
        path, _, query = self.target.partition(b"?")
        offered = self.header(b"sec-websocket-protocol").decode("latin-1").split(",")
        return {
            "type": "websocket",
            "asgi": {"version": "3.0"},
            "scheme": "ws",
            "path": unquote(path),
            "raw_path": path,
            "root_path": "",
            "query_string": query,
            # Django would take X_Forwarded_For for X-Forwarded-For.
            "headers": [header for header in self.headers if b"_" not in header[0]],
            "client": connection.getpeername()[:2],
            "server": connection.getsockname()[:2],
            "subprotocols": [name.strip() for name in offered if name.strip()],
        }

    async def accept(
        self, connection: socket.socket, listener: WSListener, headers: list[tuple[str, str]]
    ) -> None:
        """Give picows the connection. It answers 400 instead if the request is not a valid one."""
        response = WSUpgradeResponse.create_101_response(headers)
        protocol = WSProtocol(
            host_port=None,
            ws_path=None,
            is_client_side=False,
            ws_listener_factory=lambda _: WSUpgradeResponseWithListener(response, listener),
            logger=_logger,
            disconnect_on_exception=True,
            websocket_handshake_timeout=None,
            enable_auto_ping=True,
            auto_ping_idle_timeout=PING_AFTER_S,
            auto_ping_reply_timeout=PONG_WITHIN_S,
            auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
            enable_auto_pong=False,  # It would buffer them for a client that does not read.
            max_frame_size=MAX_FRAME_BYTES,
            extra_headers=None,
            read_buffer_init_size=2048,
        )
        transport, _ = await aiofastnet.connect_accepted_socket(
            asyncio.get_running_loop(), asyncio.Protocol, connection
        )
        try:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, MAX_UNREAD_BYTES)
            protocol.connection_made(transport)
        except OSError:  # The client has gone.
            transport.abort()
        if transport.is_closing():
            return
        transport.set_protocol(protocol)
        transport.set_write_buffer_limits(MAX_UNSENT_BYTES)
        request = self._shortened()
        protocol.get_buffer(-1)[: len(request)] = request
        protocol.buffer_updated(len(request))

    @staticmethod
    def refuse(connection: socket.socket, status: HTTPStatus) -> None:
        headers = {"Content-Length": "0", "Connection": "close"}
        response = WSUpgradeResponse.create_error_response(status, extra_headers=headers)
        with connection, suppress(OSError):
            connection.setblocking(False)
            connection.send(response.to_bytes())

    def _shortened(self) -> bytes:
        """Only what picows checks. It would refuse Firefox's `Connection: keep-alive, Upgrade`."""
        return (
            b"%.20b / HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Version: %.20b\r\nSec-WebSocket-Key: %.40b\r\n\r\n"
        ) % (self.method, self.header(b"sec-websocket-version"), self.header(b"sec-websocket-key"))


class _OnlyExceptions(logging.LoggerAdapter[logging.Logger]):
    """picows logs every connection, and each client's bad frame as an error."""

    def log(self, level: int, msg: object, *args: object, **options: Any) -> None:
        if options.get("exc_info"):
            super().log(level, msg, *args, **options)


_logger = _OnlyExceptions(logging.getLogger(__name__))
