"""One WebSocket, between picows's frames and an ASGI application's messages.

A tap comes in at `on_ws_frame`, and a view goes out at `write`.
"""

import asyncio
import logging
import socket
from collections.abc import Callable
from contextvars import Context
from http import HTTPStatus
from typing import Any

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from realtime.consumer import WRITE_NOW
from realtime.sockets.messages import MAX_FRAME_BYTES
from speedsite.http.proxies import Application
from speedsite.serving.handshake import Handshake

logger = logging.getLogger(__name__)

ACCEPT_WITHIN_S = 5
CLOSE_WITHIN_S = 10
"""For the client to answer a close, and then for the application to end."""
NO_CODE = 1005

TEXT, CONTINUATION = WSMsgType.TEXT, WSMsgType.CONTINUATION  # An enum's members are slow to get.


class WebSocket(WSListener):
    def __init__(
        self, connection: socket.socket, handshake: Handshake, application: Application
    ) -> None:
        self._unanswered: socket.socket | None = connection
        self._handshake = handshake
        self._transport: WSTransport | None = None
        self._extension: dict[str, Callable[..., Any]] = {"write": self.write, "close": self.close}
        self._inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._pieces: tuple[WSMsgType, bytearray] | None = None
        self._backlog: asyncio.Event | None = None
        """While too much is unsent. It is set when that is over."""
        self._has_ended = False
        self._deadline: asyncio.TimerHandle | None = None
        # A new context, since the server's may hold what an earlier request left in it.
        self.task = asyncio.create_task(self._run(connection, application), context=Context())

    # From the client

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        kind, payload = frame.msg_type, frame.get_payload_as_bytes()
        if transport.is_close_frame_sent:
            if kind is WSMsgType.CLOSE:
                self._closed_by_client(transport, payload)
        elif frame.rsv1 or frame.rsv2 or frame.rsv3:
            self._fail(WSCloseCode.PROTOCOL_ERROR)
        elif kind is TEXT and frame.fin and not self._pieces:
            self._on_text(payload)
        elif kind is WSMsgType.PING:
            self.write(payload, WSMsgType.PONG)
        elif kind is WSMsgType.CLOSE:
            self._closed_by_client(transport, payload)
        elif kind is not WSMsgType.PONG:
            self._on_piece(kind, payload, is_last=frame.fin)

    def _on_text(self, payload: bytes) -> None:
        try:
            text = payload.decode()
        except UnicodeDecodeError:
            self._fail(WSCloseCode.INVALID_TEXT)
            return
        read = self._extension.get("read")
        if not (read and self._inbox.empty() and read(text)):
            self._queue({"type": "websocket.receive", "text": text})

    def _on_piece(self, kind: WSMsgType, payload: bytes, *, is_last: bool) -> None:
        if (kind is CONTINUATION) != bool(self._pieces):
            self._fail(WSCloseCode.PROTOCOL_ERROR)
            return
        kind, message = self._pieces or (kind, bytearray())
        message += payload
        self._pieces = None if is_last else (kind, message)
        if len(message) > MAX_FRAME_BYTES:
            self._fail(WSCloseCode.MESSAGE_TOO_BIG)
        elif is_last and kind is TEXT:
            self._on_text(bytes(message))
        elif is_last:
            self._queue({"type": "websocket.receive", "bytes": bytes(message)})

    def _queue(self, message: dict[str, Any]) -> None:
        if self._transport and not self._inbox.empty():
            self._transport.underlying_transport.pause_reading()  # Until `_receive` catches up.
        self._inbox.put_nowait(message)

    async def _receive(self) -> dict[str, Any]:
        if self._transport and self._inbox.empty():
            self._transport.underlying_transport.resume_reading()
        return await self._inbox.get()

    # To the client

    def write(self, payload: bytes | str, kind: WSMsgType = TEXT) -> None:
        """This cannot wait, so it drops a client that has stopped reading."""
        if transport := self._transport:
            if self._backlog:
                transport.disconnect(graceful=False)
            else:
                transport.send(kind, payload)

    async def _send(self, message: dict[str, Any]) -> None:
        match message["type"]:
            case "websocket.accept":
                await self._accept(message)
            case "websocket.close":
                self._refuse(HTTPStatus.FORBIDDEN)
                self.close(message.get("code") or WSCloseCode.OK, message.get("reason") or "")
            case "websocket.send" if not self._unanswered:
                while self._backlog:
                    await self._backlog.wait()
                if message.get("bytes") is None:
                    self.write(message["text"])
                else:
                    self.write(message["bytes"], WSMsgType.BINARY)
            case other:
                raise ValueError(f"{other} cannot be sent on this socket, or not yet.")

    def pause_writing(self) -> None:
        self._backlog = asyncio.Event()

    def resume_writing(self) -> None:
        if backlog := self._backlog:
            self._backlog = None
            backlog.set()

    # Opening

    async def _run(self, connection: socket.socket, application: Application) -> None:
        try:
            scope = self._handshake.scope(connection) | {"extensions": {WRITE_NOW: self._extension}}
        except OSError:  # The client has gone.
            connection.close()
            return
        self._inbox.put_nowait({"type": "websocket.connect"})
        self._set_deadline(ACCEPT_WITHIN_S, lambda: self._refuse(HTTPStatus.FORBIDDEN))
        try:
            await application(scope, self._receive, self._send)
        except Exception:
            logger.exception("A socket's application failed.")
            self.close(WSCloseCode.INTERNAL_ERROR)
        finally:
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR)
            self.close(WSCloseCode.OK)
            self._extension.clear()  # Or only the garbage collector could free this socket.
            if not self._transport:
                self._cancel_deadline()

    async def _accept(self, message: dict[str, Any]) -> None:
        connection, self._unanswered = self._unanswered, None
        if not connection:
            return
        headers = [(name.decode(), value.decode()) for name, value in message.get("headers") or ()]
        if subprotocol := message.get("subprotocol"):
            headers.append(("Sec-WebSocket-Protocol", subprotocol))
        self._cancel_deadline()
        await self._handshake.accept(connection, self, headers)
        if not self._transport:
            self._disconnected()

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport

    def _refuse(self, status: HTTPStatus) -> None:
        connection, self._unanswered = self._unanswered, None
        if connection:
            self._handshake.refuse(connection, status)
            self._disconnected()

    # Closing

    def close(self, code: Any, reason: str = "") -> None:
        """The connection stays until the client answers, because a reset could lose the code."""
        if (transport := self._transport) and not transport.is_close_frame_sent:
            transport.send_close(code, reason)
            transport.underlying_transport.resume_reading()
            self._set_deadline(CLOSE_WITHIN_S, transport.underlying_transport.abort)

    def leave(self) -> None:
        """The server is stopping."""
        self._refuse(HTTPStatus.SERVICE_UNAVAILABLE)
        self._fail(WSCloseCode.SERVICE_RESTART)

    def _fail(self, code: WSCloseCode) -> None:
        self.close(code)
        self._tell_application(code)

    def _closed_by_client(self, transport: WSTransport, payload: bytes) -> None:
        code = int.from_bytes(payload[:2])
        self.close(code or WSCloseCode.OK)
        self._tell_application(code or NO_CODE)
        transport.disconnect()

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._transport = None
        self.resume_writing()
        self._disconnected()

    def _disconnected(self) -> None:
        self._tell_application(WSCloseCode.ABNORMAL_CLOSURE)
        if self.task.done():
            self._cancel_deadline()
        else:
            self._set_deadline(CLOSE_WITHIN_S, self.task.cancel)

    def _tell_application(self, code: Any) -> None:
        if not self._has_ended:
            self._has_ended = True
            self._inbox.put_nowait({"type": "websocket.disconnect", "code": int(code)})

    def _set_deadline(self, seconds: float, callback: Callable[[], object]) -> None:
        self._cancel_deadline()
        self._deadline = asyncio.get_running_loop().call_later(seconds, callback)

    def _cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
