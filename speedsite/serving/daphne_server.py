"""Everything that is particular to Daphne."""

import asyncio
import logging
import socket
from collections.abc import Awaitable
from typing import Any

from daphne.server import Server, reactor, twisted_loop
from twisted.internet.defer import Deferred

from games.live import runtime
from games.live.protocol import MOST_FRAME_BYTES, MOST_UNSENT_BYTES
from speedsite.proxies import Application

logger = logging.getLogger(__name__)

_LIMITS = {
    "websocket_max_message_size": MOST_FRAME_BYTES,
    "websocket_max_frame_size": MOST_FRAME_BYTES,
    # With a timeout longer than the interval, Daphne drops clients that had recovered.
    "ping_interval": 20,
    "ping_timeout": 15,
}


class SiteServer(Server):  # type: ignore[misc]
    """Daphne has no lifespan events, so this starts and stops the live runtime itself."""

    def __init__(
        self, application: Application, listener: socket.socket | None = None, **options: Any
    ) -> None:
        options |= _LIMITS | {"ready_callable": self._on_ready}
        options.setdefault("endpoints", ["the listener"])  # Daphne insists on having one.
        super().__init__(_without_root_path(application), **options)
        self.failed = False
        self._listener = listener
        self._port: Any = None
        if listener:
            self.endpoints: list[str] = []  # Its own way to adopt a socket knows only IPv4.

    def _on_ready(self) -> None:
        self._starting = twisted_loop.create_task(self._start())

    async def _start(self) -> None:
        try:
            await runtime.start()
            if listener := self._listener:
                with listener:  # Twisted keeps a copy.
                    self._port = reactor.adoptStreamPort(
                        listener.fileno(), listener.family, self.http_factory
                    )
        except Exception:
            logger.exception("The server could not start.")
            self.failed = True
            self.stop()

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Daphne has no backpressure: it would buffer without end for a client that stalls."""
        if message["type"] == "websocket.send":
            if protocol.state != protocol.STATE_OPEN:
                return  # The client has begun to close, and sending would raise.
            if _unsent(protocol) > MOST_UNSENT_BYTES:
                protocol.dropConnection(abort=True)
                return
        await super().handle_reply(protocol, message)
        # A download waits for its reader. Twisted has no event for that to wait on.
        while message.get("more_body") and _unsent(protocol) > MOST_UNSENT_BYTES:  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    def kill_all_applications(self) -> Deferred[None]:
        """Daphne's shutdown hook. Twisted waits for it before it drops the sockets."""
        return Deferred.fromFuture(twisted_loop.create_task(self._shut_down()))

    async def _shut_down(self) -> None:
        self._starting.cancel()
        if self._port:
            self._port.stopListening()
        try:
            await runtime.stop()
        except Exception:
            logger.exception("The live runtime did not stop cleanly.")
        # Daphne's own version raises on a connection whose application has already finished.
        tasks = [
            details["application_instance"]
            for details in self.connections.values()
            if "application_instance" in details
        ]
        for task in tasks:
            task.cancel()
        if tasks:
            await asyncio.wait(tasks, timeout=2)


def _unsent(protocol: Any) -> int:
    """What Twisted holds because the kernel's buffer is full. It has no public way to ask."""
    transport = protocol.transport
    if not getattr(transport, "connected", False):
        return 0
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


def _without_root_path(application: Application) -> Application:
    """Daphne lets any client move the site's URLs with a Daphne-Root-Path header."""

    def at_root(scope: dict[str, Any], receive: object, send: object) -> Awaitable[None]:
        scope["root_path"] = ""
        return application(scope, receive, send)

    return at_root


def serve(application: Application, listener: socket.socket) -> None:
    server = SiteServer(application, listener)
    server.run()
    if server.failed:
        raise SystemExit(1)
