"""Renders a page for a socket, through the same middleware and views as any request."""

import asyncio
from typing import Any

from django.urls import Resolver404, resolve

from realtime.sockets.messages import MAX_UNSENT_BYTES
from realtime.sockets.pages import RENDER, Rendered
from speedsite.http.bodies import Message
from speedsite.http.proxies import Application

LIVE_PAGES = {
    *("lobby", "alerts", "friends", "invite", "account_link"),
    *("notices", "whereabouts", "after_match", "after_run"),
    *("room", "room_screen", "group", "group_door", "group_child_link"),
}
"""The routes that live parts come from. No others, since a proxy may guard them by their paths."""
MAX_PAGE_BYTES = MAX_UNSENT_BYTES // 2


def offer_pages(sockets: Application, pages: Application) -> Application:
    async def render(scope: dict[str, Any]) -> Rendered | None:
        if not _is_live(scope["path"]):
            return None
        start, body = await _answer(pages, scope)
        if len(body) > MAX_PAGE_BYTES:
            return None
        headers = {name.lower(): value.decode() for name, value in start["headers"]}
        return Rendered(start["status"], body.decode(), headers.get(b"location"))

    async def with_pages(scope: dict[str, Any], receive: object, send: object) -> None:
        await sockets(scope | {RENDER: render}, receive, send)

    return with_pages


def _is_live(path: str) -> bool:
    try:
        return resolve(path).view_name in LIVE_PAGES
    except Resolver404:
        return False


async def _answer(pages: Application, scope: dict[str, Any]) -> tuple[Message, bytes]:
    unread, sent = asyncio.Queue[Message](), asyncio.Queue[Message]()
    unread.put_nowait({"type": "http.request"})
    # In a task, so that the socket keeps nothing that the request leaves in its context.
    await asyncio.ensure_future(pages(scope, unread.get, sent.put))
    start, *chunks = (sent.get_nowait() for _ in range(sent.qsize()))
    return start, b"".join(chunk.get("body", b"") for chunk in chunks)
