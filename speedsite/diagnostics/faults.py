"""From how a request arrived, to why it failed and what to change.

Headers can be forged, so advice that would trust an address always starts with "If".
"""

import logging
import re
from typing import NamedTuple

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from speedsite.diagnostics.arrival import Arrival

logger = logging.getLogger("speedsite.proxies")


class Fault(NamedTuple):
    """Sentences for whoever runs the site. What they would type is in `backticks`."""

    cause: str
    fix: str

    @property
    def cause_html(self) -> SafeString:
        return _html(self.cause)

    @property
    def fix_html(self) -> SafeString:
        return _html(self.fix)

    def log(self, what_failed: str) -> None:
        logger.warning("%s %s", what_failed, f"{self.cause} {self.fix}".replace("`", ""))


NO_UPGRADE = Fault(
    "A WebSocket arrived as an ordinary request, so a proxy has dropped its `Upgrade` header.",
    "Turn on WebSockets in the proxy. In nginx, set `proxy_http_version 1.1` and pass on the "
    "`Upgrade` and `Connection` headers.",
)
SOCKET_BLOCKED = Fault(
    "If this fails for everyone, a proxy is not letting WebSockets through.", NO_UPGRADE.fix
)
NO_COOKIE = Fault(
    "The request came without Speed's cookie.",
    "If the browser allows cookies, make the proxy pass on the `Cookie` and `Set-Cookie` headers, "
    "and keep it from caching pages.",
)
NO_ORIGIN = Fault(
    "The request came without a usable `Origin` header, so Speed cannot tell which site sent it.",
    "Make the proxy pass on `Origin` and `Referer` unchanged, and keep it from setting "
    "`Referrer-Policy: no-referrer`. A browser's privacy add-on can hide them too.",
)
BAD_HOST = Fault(
    "The `Host` header is missing, or is not a valid host name.",
    "Make the proxy pass on the browser's own. In nginx, set `proxy_set_header Host $http_host`.",
)
NO_CLIENT_ADDRESS = Fault(
    "The proxy does not say who is visiting, so all players share one set of rate limits.",
    "Make the proxy send `X-Forwarded-For`.",
)


def host_fault(arrival: Arrival) -> Fault | None:
    """Why the site does not answer to the Host header."""
    host, asked_for = arrival.host, arrival.forwarded_host
    if not host:
        return BAD_HOST
    if _is_allowed(host):
        return None
    name = split_domain_port(host)[0]
    if _is_allowed(asked_for):
        return Fault(
            f"A proxy changed the `Host` header from `{asked_for}` to `{host}`.",
            f"Make the proxy pass it on unchanged, or add '{name}' to `SPEED_ALLOWED_HOSTS`.",
        )
    if arrival.proxied:
        scheme = "http" if arrival.forwarded_scheme == "http" else "https"
        return Fault(
            f"This came through a tunnel or a proxy at `{asked_for or host}`, which is not the "
            "address that Speed was started with.",
            _adopt(f"{scheme}://{asked_for or host}", arrival),
        )
    return Fault(
        f"Speed does not know the name `{name}`.",
        f"If it is a tunnel's, start Speed with `--tunnel https://{host}`. If it is another name "
        f"for this computer, add '{name}' to `SPEED_ALLOWED_HOSTS`.",
    )


def scheme_fault(arrival: Arrival) -> Fault:
    """Why the site sees http, given that the browser uses https."""
    said = arrival.forwarded_scheme
    if said == "https":
        return Fault(
            f"A proxy at `{arrival.peer}` says that the browser uses https, but Speed does not "
            "trust that proxy.",
            _trust(arrival),
        )
    trust = "" if arrival.trusted else f" {_trust(arrival)}"
    if said:
        return Fault(
            "The browser uses https, but the proxy's `X-Forwarded-Proto` header says otherwise.",
            "With two proxies in a row, make the second pass on the first one's "
            "`X-Forwarded-Proto`." + trust,
        )
    return Fault(
        "The proxy does not send `X-Forwarded-Proto`, so Speed cannot tell that the browser uses "
        "https.",
        "Make the proxy send `X-Forwarded-Proto: https`." + trust,
    )


def origin_fault(arrival: Arrival) -> Fault:
    """Why the Origin header is not the site's own."""
    origin = arrival.origin
    if not origin:
        return NO_ORIGIN
    if origin == f"https://{arrival.host}" and not arrival.secure:
        if settings.SPEED_PUBLIC_URL.startswith("https:"):
            return scheme_fault(arrival)
        return Fault(scheme_fault(arrival).cause, _adopt(origin, arrival))
    seen = f"{'https' if arrival.secure else 'http'}://{arrival.host}"
    return Fault(
        f"The browser is at `{origin}`, but the request reached Speed as `{seen}`. A proxy has "
        "changed the `Host` header or the scheme, or the page is another site's.",
        _adopt(origin, arrival),
    )


def client_fault(arrival: Arrival) -> Fault | None:
    """Why every visitor seems to come from the proxy's address."""
    if arrival.proxied and not arrival.trusted:
        return Fault(
            f"Speed does not trust the proxy at `{arrival.peer}`, so all players behind it share "
            "one set of rate limits.",
            _trust(arrival),
        )
    if arrival.proxied and "x-forwarded-for" not in arrival.headers:
        return NO_CLIENT_ADDRESS
    return None


def _adopt(origin: str, arrival: Arrival) -> str:
    if origin.startswith("http:"):
        return (
            f"If that is this site's address, set `SPEED_PUBLIC_URL={origin}`. For a tunnel, give "
            "its https address to `--tunnel`."
        )
    if settings.SPEED_TUNNEL:
        return f"If that is your tunnel's address now, start Speed again with `--tunnel {origin}`."
    return (
        f"If that is your tunnel, start Speed with `--tunnel {origin}`. If it is your own proxy, "
        f"set `SPEED_PUBLIC_URL={origin}` and `SPEED_TRUSTED_PROXIES={arrival.peer}`."
    )


def _trust(arrival: Arrival) -> str:
    return f"If `{arrival.peer}` is your proxy, add it to `SPEED_TRUSTED_PROXIES`."


def _is_allowed(host: str) -> bool:
    return bool(host) and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)


def _html(text: str) -> SafeString:
    return mark_safe(re.sub(r"`([^`]+)`", r'<code translate="no">\1</code>', escape(text)))
