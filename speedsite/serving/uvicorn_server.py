"""Everything that is particular to uvicorn."""

import asyncio
import socket
from functools import partial

import uvicorn

from realtime import runtime
from speedsite.http.proxies import Application
from speedsite.serving.stopping import Requests, wind_down
from speedsite.serving.uvicorn_http import SiteHttp
from speedsite.serving.worker import BACKLOG


class SiteServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, requests: Requests) -> None:
        super().__init__(config)
        self._requests = requests

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await runtime.start()
        await super().startup(sockets)
        self._requests.upgrades.siblings.start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._requests.upgrades.siblings.stop()
        for server in self.servers:
            server.close()
        for listener in sockets or ():
            listener.close()
        await wind_down(self._requests)
        await super().shutdown(sockets)


def serve(application: Application, listener: socket.socket) -> None:
    requests = Requests(application)
    config = uvicorn.Config(
        requests,
        backlog=BACKLOG,
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,  # See speedsite.http.proxies.
        http=partial(SiteHttp, deadlines=requests.deadlines, upgrades=requests.upgrades),  # type: ignore[arg-type]
        ws=asyncio.Protocol,  # Never made: `SiteHttp` gives sockets away. None would refuse them.
        timeout_graceful_shutdown=1,
    )
    SiteServer(config, requests).run(sockets=[listener])
