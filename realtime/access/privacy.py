"""Whether the site is private, which on a home site depends on where a request comes from."""

import re
from collections.abc import Iterator
from ipaddress import IPv4Address, IPv6Address, ip_network
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

from realtime.access.clients import parse_address

Address = IPv4Address | IPv6Address

_CLIENT_HEADERS = ("X-Forwarded-For", "X-Real-IP", "CF-Connecting-IP", "True-Client-IP")


def is_private(request: HttpRequest) -> bool:
    """Whether this visitor needs an invite or an account."""
    return _is_from_outside(request) if is_home_site() else bool(settings.SPEED_PRIVATE)


def is_home_site() -> bool:
    """Open to its own network, and private to everyone else."""
    if settings.SPEED_PRIVATE is not None:
        return False
    host = urlsplit(settings.SPEED_PUBLIC_URL).hostname or ""
    if address := _parse(host):
        return not (address.is_global or address.is_loopback)
    return not host or host.endswith(".local")


def is_open_to_strangers() -> bool:
    return not (settings.SPEED_PRIVATE or is_home_site())


def _is_from_outside(request: HttpRequest) -> bool:
    """Anyone can forge a proxy's header, so one can put a visitor outside, but never inside."""
    written = request.META.get("REMOTE_ADDR", "")  # Empty over a Unix socket.
    if (peer := _parse(written)) is None and written:
        return True
    if not (public := [each for each in (peer, *_forwarded(request)) if each and each.is_global]):
        return False
    # A home's phones have public IPv6 addresses, in the same /64 as this machine's.
    own = [
        ip_network(ip.ip) if isinstance(ip.ip, str) else ip_network((ip.ip[0], 64), strict=False)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    return not all(any(address in network for network in own) for address in public)


def _forwarded(request: HttpRequest) -> Iterator[Address | None]:
    for name in _CLIENT_HEADERS:
        yield from map(_parse, request.headers.get(name, "").split(","))
    yield from map(_parse, re.findall(r"(?i)\bfor=([^,;]+)", request.headers.get("Forwarded", "")))


def _parse(written: str) -> Address | None:
    """A 6to4 or Teredo address counts as the IPv4 address inside it."""
    address = parse_address(written.strip(' \t"'))
    if isinstance(address, IPv6Address):
        teredo_client = address.teredo[1] if address.teredo else None
        return address.sixtofour or teredo_client or address
    return address
