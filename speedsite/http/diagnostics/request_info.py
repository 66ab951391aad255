"""How a request or a socket reached the site. Anyone can forge the headers that this reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from speedsite.http.proxies import TRUSTED_PROXY

_PROXY_HEADERS = (
    "forwarded",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-real-ip",
)


@dataclass(frozen=True)
class RequestInfo:
    headers: Mapping[str, str]
    secure: bool
    peer: str
    """The other end of the connection, which is the proxy if there is one."""
    trusted: bool
    """Whether the peer is in SPEED_TRUSTED_PROXIES."""

    @classmethod
    def of_request(cls, request: HttpRequest) -> Self:
        proxy = getattr(request, "scope", {}).get(TRUSTED_PROXY)
        peer = proxy or request.META.get("REMOTE_ADDR", "")
        return cls(request.headers, request.is_secure(), _unmapped(peer), trusted=bool(proxy))

    @classmethod
    def of_socket(cls, scope: Mapping[str, Any]) -> Self:
        headers = {
            name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]
        }
        proxy = scope.get(TRUSTED_PROXY)
        peer = proxy or (scope.get("client") or [""])[0]
        return cls(headers, scope.get("scheme") == "wss", _unmapped(peer), trusted=bool(proxy))

    @property
    def proxied(self) -> bool:
        return any(name in self.headers for name in _PROXY_HEADERS)

    @property
    def host(self) -> str:
        return _valid_host(self.headers.get("host", ""))

    @property
    def forwarded_host(self) -> str:
        return _valid_host(self._last("x-forwarded-host"))

    @property
    def forwarded_scheme(self) -> str:
        return self._last("x-forwarded-proto")

    @property
    def origin(self) -> str:
        """The address in the browser, if it sent one that is well formed."""
        scheme, _, rest = self.headers.get("origin", "").partition("://")
        host = _valid_host(rest)
        return f"{scheme}://{host}" if host and scheme in ("http", "https") else ""

    @property
    def names_public_host(self) -> bool:
        host = self.host.removesuffix(":443").removesuffix(":80")
        return f"https://{host}" == settings.SPEED_PUBLIC_URL

    def _last(self, header: str) -> str:
        return self.headers.get(header, "").rpartition(",")[2].strip().lower()


def _unmapped(address: str) -> str:
    """Under `--host ::`, an IPv4 peer has a prefix that SPEED_TRUSTED_PROXIES does not take."""
    return address.removeprefix("::ffff:")


def _valid_host(text: str) -> str:
    """Empty if malformed, since it goes into the log and into commands that people paste."""
    name, port = split_domain_port(text)
    return f"{name}:{port}" if name and port else name
