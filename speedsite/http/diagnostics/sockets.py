"""A browser never tells a page why a socket was refused. The log and /check/ do."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation

from realtime.consumer import is_own_origin
from speedsite.http.bodies import Receive, Send
from speedsite.http.diagnostics import faults
from speedsite.http.diagnostics.faults import Fault
from speedsite.http.diagnostics.request_info import RequestInfo
from speedsite.http.proxies import Application

MAX_ECHOES = 10
OPEN_FOR_S = 20


def socket_fault(info: RequestInfo) -> Fault | None:
    """Why a table's socket that arrived this way would be refused, or find nobody signed in."""
    if not is_own_origin(info.headers.get("origin", ""), info.headers.get("host", "")):
        return faults.host_fault(info) or faults.origin_fault(info)
    if info.proxied and not info.headers.get("cookie"):
        return faults.NO_COOKIE
    return None


def log_faults(sockets: Application) -> Application:
    async def logged(scope: dict[str, Any], receive: object, send: object) -> None:
        if fault := socket_fault(RequestInfo.of_socket(scope)):
            fault.log("A socket was refused.")
        await sockets(scope, receive, send)

    return logged


async def check_socket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """Says whether a table's socket would open, then answers a few messages, for timing.

    It needs no session, so it tells nothing about any player and does not stay open.
    """

    async def say(**message: object) -> None:
        await send({"type": "websocket.send", "text": json.dumps(message)})

    info = RequestInfo.of_socket(scope)
    fault = socket_fault(info)
    advice = _advice(fault, info) if fault else None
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


def _advice(fault: Fault, info: RequestInfo) -> str:
    """A part of /check/, so it is in that page's language. No middleware sees a socket."""
    request = HttpRequest()
    request.COOKIES = parse_cookie(info.headers.get("cookie", ""))
    request.META["HTTP_ACCEPT_LANGUAGE"] = info.headers.get("accept-language", "")
    with translation.override(translation.get_language_from_request(request)):
        return render_to_string("diagnostics/fault.html", {"fault": fault})
