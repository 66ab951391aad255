"""Everything that is particular to Daphne."""

import asyncio
import contextlib
import logging
import socket
import time
from functools import partial
from typing import Any

from daphne.server import Server, reactor, twisted_loop
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet.defer import Deferred

from realtime import runtime
from realtime.sockets.messages import MAX_FRAME_BYTES, MAX_UNSENT_BYTES
from speedsite.http.proxies import Application
from speedsite.serving import frames
from speedsite.serving.daphne_http import SiteChannel
from speedsite.serving.siblings import Siblings
from speedsite.serving.stopping import Requests, wind_down
from speedsite.serving.worker import BACKLOG

logger = logging.getLogger(__name__)

_LIMITS = {
    "websocket_max_message_size": MAX_FRAME_BYTES,
    "websocket_max_frame_size": MAX_FRAME_BYTES,
    # With a timeout longer than the interval, Daphne drops clients that had recovered.
    "ping_interval": 20,
    "ping_timeout": 15,
}


class SiteSocket(WebSocketProtocol):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._splitter = frames.FrameSplitter()
        self.fast_path = frames.FastPath()

    def dataReceived(self, data: bytes) -> None:  # noqa: N802
        if self.state == self.STATE_OPEN:
            self._splitter.feed(data, self._receive_text, super().dataReceived)
        else:
            super().dataReceived(data)

    def _receive_text(self, text: str) -> None:
        if self.state == self.STATE_OPEN:
            self.last_ping = time.time()  # Daphne sends its own pings only to a quiet client.
            if not (self.application_queue.empty() and self.fast_path.took(text)):
                self.application_queue.put_nowait({"type": "websocket.receive", "text": text})

    def write_text(self, payload: bytes) -> None:
        if self.state != self.STATE_OPEN:
            return
        frame, unsent = frames.text_frame(payload), _unsent(self)
        if unsent > MAX_UNSENT_BYTES:  # Daphne would buffer without end for a client that stalls.
            self.dropConnection(abort=True)
            return
        # Twisted would first ask whether the socket is writable, at three more system calls.
        if not unsent and isinstance(sent := self.transport.writeSomeData(frame), int):
            frame = frame[sent:]
        if frame:
            self.transport.write(frame)


class SiteServer(Server):  # type: ignore[misc]
    """Daphne has no lifespan events, so this starts and stops the live runtime itself."""

    def __init__(
        self, application: Application, listener: socket.socket | None = None, **options: Any
    ) -> None:
        options |= _LIMITS | {"ready_callable": self._on_ready}
        options.setdefault("endpoints", ["the listener"])  # Daphne insists on having one.
        self._requests = Requests(application)
        super().__init__(self._requests, **options)
        self.failed = False
        self._siblings = Siblings()
        self._listener = listener
        self._port: Any = None
        if listener:
            self.endpoints: list[str] = []  # Daphne's `fd:` endpoint is IPv4 only.

    def _on_ready(self) -> None:
        self.http_factory.protocol = partial(SiteChannel, self._requests.deadlines, self._siblings)
        self.ws_factory.protocol = SiteSocket
        self.ws_factory.failByDrop = False  # So a bad frame gets its close code.
        # Autobahn rounds its default of 1 s down to almost none, and the close code is lost.
        self.ws_factory.closeHandshakeTimeout = 10
        self._starting = twisted_loop.create_task(self._start())

    async def _start(self) -> None:
        try:
            await runtime.start()
            self._siblings.start(self._adopt)
            if listener := self._listener:
                with listener:  # Twisted keeps a copy.
                    listener.listen(BACKLOG)
                    self._port = reactor.adoptStreamPort(
                        listener.fileno(), listener.family, self.http_factory
                    )
        except Exception:
            logger.exception("The server could not start.")
            self.failed = True
            self.stop()

    def _adopt(self, connection: socket.socket, request: bytes) -> None:
        with connection, contextlib.suppress(OSError):  # The client may have gone meanwhile.
            adopted = reactor.adoptStreamConnection(
                connection.fileno(), connection.family, self.http_factory
            )
            adopted.protocol.dataReceived(request)

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        # Daphne lets any client move the site's URLs with a Daphne-Root-Path header.
        scope["root_path"] = ""
        if isinstance(protocol, SiteSocket):
            protocol.fast_path.offer(scope, protocol.write_text)
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        # A download waits for its reader. Twisted has no event for that to wait on.
        while message.get("more_body") and _unsent(protocol) > MAX_UNSENT_BYTES:  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    def kill_all_applications(self) -> Deferred[None]:
        """Daphne's shutdown hook. Twisted waits for it before it drops the sockets."""
        return Deferred.fromFuture(twisted_loop.create_task(self._shut_down()))

    async def _shut_down(self) -> None:
        self._starting.cancel()
        self._siblings.stop()
        if self._port:
            self._port.doRead()  # Connections still in the kernel's queue would be reset.
            await self._port.stopListening().asFuture(twisted_loop)
        await wind_down(self._requests)
        # Daphne's own version raises on a connection whose application has already finished.
        tasks = [
            details["application_instance"]
            for details in self.connections.values()
            if "application_instance" in details
        ]
        for task in tasks:
            task.cancel()
        if tasks:
            await asyncio.wait(tasks, timeout=1)


def _unsent(protocol: Any) -> int:
    """What Twisted holds because the kernel's buffer is full. It has no public way to ask."""
    transport = protocol.transport
    if not getattr(transport, "connected", False):
        return 0
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


def serve(application: Application, listener: socket.socket) -> None:
    server = SiteServer(application, listener)
    server.run()
    if server.failed:
        raise SystemExit(1)
