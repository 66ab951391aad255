"""Refuses a request body that is too large or too slow, under any ASGI server."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any

from speedsite.http.proxies import Application

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

MAX_BODY_BYTES = 256 * 1024
"""The site takes no uploads, and the admin's largest form is a quarter of this."""
LINGER_S = 2


def limit_bodies(application: Application, timeout_s: float) -> Application:
    async def limited(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if _declares_too_much(scope):
            return await _refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, receive, send)
        body, more = bytearray(), True
        try:
            async with asyncio.timeout(timeout_s):
                while more and len(body) <= MAX_BODY_BYTES:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        return None
                    body += message.get("body", b"")
                    more = message.get("more_body", False)
        except TimeoutError:
            return await _refuse(HTTPStatus.REQUEST_TIMEOUT, None, send)
        if len(body) > MAX_BODY_BYTES:
            status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
            return await _refuse(status, receive if more else None, send)
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await application(scope, receive_again, send)

    return limited


def _declares_too_much(scope: dict[str, Any]) -> bool:
    length = dict(scope["headers"]).get(b"content-length", b"")
    return bool(length.isdigit() and float(length) > MAX_BODY_BYTES)  # int() refuses long ones.


async def _refuse(status: HTTPStatus, rest: Receive | None, send: Send) -> None:
    text = status.phrase.encode()
    headers = [
        (b"content-type", b"text/plain"),
        (b"content-length", b"%d" % len(text)),
        (b"connection", b"close"),
    ]
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": text, "more_body": True})
    # Closing on a client that is still sending resets the connection, and it loses the answer.
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(LINGER_S):
            while rest and (await rest()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
