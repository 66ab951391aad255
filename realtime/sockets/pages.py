"""The messages with which a page fetches itself through its socket, and the request they become.

A tunnel such as ngrok's counts every HTTP request against a monthly allowance, but no messages.
"""

from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote

from msgspec import Meta, Struct

RENDER = "speed.render"
"""In a socket's scope: `await render(http_scope)` gives a `Rendered`, or None if it won't."""

_OF_A_HANDSHAKE = (b"accept", b"connection", b"upgrade", b"sec-websocket", b"x-live")


class Get(Struct, frozen=True, tag="get"):
    url: Annotated[str, Meta(pattern=r"^/[!-~]*\Z")]
    language: Annotated[str, Meta(pattern=r"^[A-Za-z0-9-]*\Z")] = ""
    """Not every browser sends Accept-Language with a handshake."""
    key: str = ""
    """Of the copy that the page has."""


class Rendered(NamedTuple):
    status: int
    html: str
    location: str | None


class Page(Struct, frozen=True, omit_defaults=True, tag="page"):
    url: str
    status: int
    key: str
    html: str | None
    """None if the page has this copy."""
    location: str | None = None


def http_scope(socket: dict[str, Any], get: Get, *, is_poll: bool = False) -> dict[str, Any]:
    """The background fetch that this socket's page would make, from the same address and cookies.

    The socket's Origin must have been checked.
    """
    path, _, query = get.url.partition("?")
    headers = [each for each in socket["headers"] if not each[0].startswith(_OF_A_HANDSHAKE)]
    is_secure = dict(headers)[b"origin"].startswith(b"https:")
    return {key: value for key, value in socket.items() if key != "extensions"} | {
        "type": "http",
        "method": "GET",
        "scheme": "https" if is_secure else "http",
        "path": unquote(path),
        "raw_path": path.encode(),
        "query_string": query.encode(),
        "headers": [
            *headers,
            (b"accept-language", get.language.encode()),
            (b"x-live", b"poll" if is_poll else b"1"),
        ],
    }
