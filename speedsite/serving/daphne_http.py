"""Limits on a request's size and time, for Daphne, which reads all of it before the site does."""

import io
from typing import Any

from daphne.http_protocol import WebRequest
from twisted.web.http import HTTPChannel

from speedsite.http.bodies import MAX_BODY_BYTES
from speedsite.serving.deadlines import Deadlines
from speedsite.serving.siblings import Siblings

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

    def handle_exception(self, exception: BaseException) -> None:
        # Daphne would start a second response, and raise in the loop that clears up all the others.
        if not self._response_started:
            super().handle_exception(exception)
        elif self.channel:
            self.channel.transport.abortConnection()


class SiteChannel(HTTPChannel):
    transport: Any

    def __init__(self, deadlines: Deadlines, siblings: Siblings) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._deadlines = deadlines
        self._siblings = siblings
        self._is_new = True
        self._refused = False

    def connectionMade(self) -> None:  # noqa: N802
        self.requestFactory = SiteRequest
        self.timeOut = None  # Twisted's time-out restarts at every byte.
        super().connectionMade()  # type: ignore[no-untyped-call]
        self._deadlines.start(self.loseConnection)

    def dataReceived(self, data: bytes) -> None:  # noqa: N802
        was_new, self._is_new = self._is_new, False
        if was_new and self._siblings.pass_on(data, self.transport.fileno):
            self.transport._shouldShutdown = False  # A shutdown would end it for both workers.
            self.loseConnection()  # type: ignore[no-untyped-call]
        else:
            super().dataReceived(data)  # type: ignore[no-untyped-call]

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
        if not self._refused:
            super().rawDataReceived(data)
        # Twisted keeps all that is sent to it while a response waits for its reader.
        if sum(map(len, self._dataBuffer)) > 2 * MAX_BODY_BYTES:
            self.transport.abortConnection()

    def allContentReceived(self) -> None:  # noqa: N802
        if not self._refused:
            self._deadlines.cancel(self.loseConnection)
            super().allContentReceived()  # type: ignore[no-untyped-call]

    def requestDone(self, request: Any) -> None:  # noqa: N802
        self._deadlines.start(self.loseConnection)
        super().requestDone(request)  # type: ignore[no-untyped-call]

    def connectionLost(self, reason: Any = None) -> None:  # noqa: N802
        self._deadlines.cancel(self.loseConnection)
        super().connectionLost(reason)  # type: ignore[no-untyped-call]

    def refuse(self) -> None:
        """The rest is read and dropped, because a reset would lose the client its answer."""
        if not self._refused:
            self._refused = True
            self.transport.write(_TOO_LARGE)
            self.transport.loseWriteConnection()
