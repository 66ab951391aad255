"""A browser never tells a page why a socket was refused. The log and /check/ do."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from django.template.loader import render_to_string

from realtime.consumer import is_own_origin
from speedsite.bodies import Receive, Send
from speedsite.diagnostics import faults
from speedsite.diagnostics.arrival import Arrival
from speedsite.diagnostics.faults import Fault
from speedsite.proxies import Application

MAX_ECHOES = 10
OPEN_FOR_S = 20


def socket_fault(arrival: Arrival) -> Fault | None:
    """Why a table's socket that arrived this way would be refused, or find nobody signed in."""
    if not is_own_origin(arrival.headers.get("origin", ""), arrival.headers.get("host", "")):
        return faults.host_fault(arrival) or faults.origin_fault(arrival)
    if arrival.proxied and not arrival.headers.get("cookie"):
        return faults.NO_COOKIE
    return None


def log_faults(sockets: Application) -> Application:
    async def logged(scope: dict[str, Any], receive: object, send: object) -> None:
        if fault := socket_fault(Arrival.of_socket(scope)):
            fault.log("A socket was refused.")
        await sockets(scope, receive, send)

    return logged


async def check_socket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """Says whether a table's socket would open, then answers a few messages, for timing.

    It needs no session, so it tells nothing about any player and does not stay open.
    """

    async def say(**message: object) -> None:
        await send({"type": "websocket.send", "text": json.dumps(message)})

    fault = socket_fault(Arrival.of_socket(scope))
    advice = render_to_string("diagnostics/fault.html", {"fault": fault}) if fault else None
    await receive()
    await send({"type": "websocket.accept"})
    await say(type="hello", fault=advice)
    with suppress(TimeoutError):
        async with asyncio.timeout(OPEN_FOR_S):
            for _ in range(0 if fault else MAX_ECHOES):
                if (await receive())["type"] == "websocket.disconnect":
                    return
                await say(type="echo")
    await send({"type": "websocket.close", "code": 1000})
