"""Believing X-Forwarded-For and X-Forwarded-Proto, but only from the proxies that are named."""

from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Network, IPv6Network
from typing import Any

from realtime.access.clients import parse_address

Application = Callable[..., Awaitable[None]]

TRUSTED_PROXY = "speed.trusted_proxy"
"""The key in a scope that holds the address of the named proxy that it came from, if it did."""


def behind(proxies: Sequence[IPv4Network | IPv6Network], application: Application) -> Application:
    def is_proxy(host: str) -> bool:
        address = parse_address(host)
        return address is not None and any(address in network for network in proxies)

    async def unwrapped(scope: dict[str, Any], receive: object, send: object) -> None:
        if scope.get("client") and is_proxy(scope["client"][0]):
            scope = scope | {TRUSTED_PROXY: scope["client"][0]}
            # Each proxy adds its client on the right. Whatever is further left, a client wrote.
            for hop in reversed(_values(scope, b"x-forwarded-for")):
                scope["client"] = (str(parse_address(hop) or hop), 0)
                if not is_proxy(hop):
                    break
            if _values(scope, b"x-forwarded-proto")[-1:] == ["https"]:
                scope["scheme"] = "https" if scope["type"] == "http" else "wss"
        await application(scope, receive, send)

    return unwrapped if proxies else application


def _values(scope: dict[str, Any], header: bytes) -> list[str]:
    lines = (value.decode("latin-1") for name, value in scope["headers"] if name == header)
    return [value.strip().lower() for line in lines for value in line.split(",")]
