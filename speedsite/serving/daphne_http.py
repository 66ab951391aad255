"""Limits on a request's size and time, for Daphne, which reads all of it before the site does."""

import asyncio
import io
import socket
from typing import Any

from daphne.http_protocol import WebRequest
from twisted.internet.protocol import connectionDone
from twisted.web.http import HTTPChannel

from speedsite.http.bodies import MAX_BODY_BYTES
from speedsite.serving.deadlines import Deadlines
from speedsite.serving.handshake import Handshake
from speedsite.serving.upgrades import Upgrades

_TOO_LARGE = (
    b"HTTP/1.1 413 Request Entity Too Large\r\n"
    b"Content-Type: text/plain\r\nContent-Length: 24\r\nConnection: close\r\n\r\n"
    b"Request Entity Too Large"
)


class SiteRequest(WebRequest):  # type: ignore[misc]
    def gotLength(self, length: int | None) -> None:  # noqa: N802
        self.content = io.BytesIO()  # Twisted would open a file for each chunked body.

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        if self.content.tell() + len(data) > MAX_BODY_BYTES:
            self.channel.refuse()
        else:
            self.content.write(data)

    def process(self) -> None:
        if (self.getHeader(b"upgrade") or b"").lower() != b"websocket":
            super().process()
            return
        lines = self.requestHeaders.getAllRawHeaders()
        headers = [(name.lower(), value) for name, values in lines for value in values]
        self.channel.upgrade(Handshake(self.method, self.uri, headers))

    def handle_exception(self, exception: BaseException) -> None:
        # Daphne would start a second response, and raise in the loop that clears up all the others.
        if not self._response_started:
            super().handle_exception(exception)
        elif self.channel:
            self.channel.transport.abortConnection()


class SiteChannel(HTTPChannel):
    transport: Any

    def __init__(self, deadlines: Deadlines, upgrades: Upgrades) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._deadlines = deadlines
        self._upgrades = upgrades
        self._refused = False
        self._sent_ahead: int | None = None
        """Bytes that have come since the request that is being answered, if one is."""
        self.has_room = asyncio.Event()
        self.has_room.set()

    def connectionMade(self) -> None:  # noqa: N802
        self.requestFactory = SiteRequest
        self.timeOut = None  # Twisted's time-out restarts at every byte.
        super().connectionMade()  # type: ignore[no-untyped-call]
        self._deadlines.start(self.loseConnection)

    def lineReceived(self, line: bytes) -> None:  # noqa: N802
        if line and not self.requests:
            self._deadlines.start(self.loseConnection)  # The time spent idle does not count.
        super().lineReceived(line)  # type: ignore[no-untyped-call]

    def allHeadersReceived(self) -> None:  # noqa: N802
        if (self.length or 0) > MAX_BODY_BYTES:
            self.refuse()
        else:
            super().allHeadersReceived()  # type: ignore[no-untyped-call]

    def rawDataReceived(self, data: bytes) -> None:  # noqa: N802
        if self._sent_ahead is not None:
            self._sent_ahead += len(data)
            # Twisted keeps all that is sent to it while a response waits for its reader.
            if self._sent_ahead > 2 * MAX_BODY_BYTES:
                self.transport.abortConnection()
        if not self._refused:
            super().rawDataReceived(data)

    def allContentReceived(self) -> None:  # noqa: N802
        if not self._refused:
            self._deadlines.cancel(self.loseConnection)
            self._sent_ahead = 0
            super().allContentReceived()  # type: ignore[no-untyped-call]

    def requestDone(self, request: Any) -> None:  # noqa: N802
        self._deadlines.start(self.loseConnection)
        self._sent_ahead = None
        super().requestDone(request)  # type: ignore[no-untyped-call]

    def connectionLost(self, reason: Any = None) -> None:  # noqa: N802
        self._deadlines.cancel(self.loseConnection)
        self.has_room.set()
        super().connectionLost(reason)  # type: ignore[no-untyped-call]

    def pauseProducing(self) -> None:  # noqa: N802
        self.has_room.clear()
        super().pauseProducing()  # type: ignore[no-untyped-call]

    def resumeProducing(self) -> None:  # noqa: N802
        self.has_room.set()
        super().resumeProducing()  # type: ignore[no-untyped-call]

    def upgrade(self, handshake: Handshake) -> None:
        transport = self.transport
        transport.stopReading()
        transport.stopWriting()
        # Detached, or Twisted would shut the connection down as it lets go.
        connection = socket.socket(fileno=transport.getHandle().detach())
        transport.connectionLost(connectionDone)
        self._upgrades.take(connection, handshake)

    def refuse(self) -> None:
        """The rest is read and dropped, because a reset would lose the client its answer."""
        if not self._refused:
            self._refused = True
            self.transport.write(_TOO_LARGE)
            self.transport.loseWriteConnection()
