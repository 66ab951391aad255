"""Takes over each connection that asks for a WebSocket, from Daphne or uvicorn."""

import asyncio
import socket

from speedsite.http.proxies import Application
from speedsite.serving.handshake import Handshake
from speedsite.serving.siblings import Siblings
from speedsite.serving.websocket import WebSocket

STOP_WITHIN_S = 1


class Upgrades:
    def __init__(self, application: Application) -> None:
        self._application = application
        self.siblings = Siblings(self._serve)
        self._open: dict[asyncio.Task[None], WebSocket] = {}

    def take(self, connection: socket.socket, handshake: Handshake) -> None:
        """The server has read the request, and must not touch the connection again."""
        if self.siblings.pass_on(connection, handshake):
            connection.close()
        else:
            self._serve(connection, handshake)

    def _serve(self, connection: socket.socket, handshake: Handshake) -> None:
        websocket = WebSocket(connection, handshake, self._application)
        self._open[websocket.task] = websocket
        websocket.task.add_done_callback(self._open.pop)

    async def close_all(self) -> None:
        for websocket in self._open.values():
            websocket.leave()
        if self._open:
            await asyncio.wait(self._open, timeout=STOP_WITHIN_S)
        for task in self._open:
            task.cancel()
