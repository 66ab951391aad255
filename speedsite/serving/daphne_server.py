"""Everything that is particular to Daphne."""

import asyncio
import logging
import socket
from functools import partial
from typing import Any

from daphne.server import Server, reactor, twisted_loop
from twisted.internet.defer import Deferred

from realtime import runtime
from speedsite.http.proxies import Application
from speedsite.serving.daphne_http import SiteChannel
from speedsite.serving.stopping import Requests, wind_down
from speedsite.serving.worker import BACKLOG

logger = logging.getLogger(__name__)


class SiteServer(Server):  # type: ignore[misc]
    """Daphne has no lifespan events, so this starts and stops the live runtime itself."""

    def __init__(
        self, application: Application, listener: socket.socket | None = None, **options: Any
    ) -> None:
        options["ready_callable"] = self._on_ready
        options.setdefault("endpoints", ["the listener"])  # Daphne insists on having one.
        self._requests = Requests(application)
        super().__init__(self._requests, **options)
        self.failed = False
        self._listener = listener
        self._port: Any = None
        if listener:
            self.endpoints: list[str] = []  # Daphne's `fd:` endpoint is IPv4 only.

    def _on_ready(self) -> None:
        requests = self._requests
        self.http_factory.protocol = partial(SiteChannel, requests.deadlines, requests.upgrades)
        self._starting = twisted_loop.create_task(self._start())

    async def _start(self) -> None:
        try:
            await runtime.start()
            self._requests.upgrades.siblings.start()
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

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        # Daphne lets any client move the site's URLs with a Daphne-Root-Path header.
        scope["root_path"] = ""
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        if message.get("more_body") and protocol.channel:
            await protocol.channel.has_room.wait()  # A download waits for its reader.

    def kill_all_applications(self) -> Deferred[None]:
        """Daphne's shutdown hook. Twisted waits for it before it drops the sockets."""
        return Deferred.fromFuture(twisted_loop.create_task(self._shut_down()))

    async def _shut_down(self) -> None:
        self._starting.cancel()
        self._requests.upgrades.siblings.stop()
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


def serve(application: Application, listener: socket.socket) -> None:
    server = SiteServer(application, listener)
    server.run()
    if server.failed:
        raise SystemExit(1)
