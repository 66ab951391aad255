"""The addresses that the server will post a notification to. A browser supplies them."""

import re

from django.conf import settings

_HOSTS = (
    r"fcm\.googleapis\.com",
    r"jmt17\.google\.com",
    r"updates\.push\.services\.mozilla\.com",
    r"[a-z0-9-]+\.push\.apple\.com",
    r"[a-z0-9-]+\.notify\.windows\.com",
)
_KNOWN = re.compile(f"https://(?:{'|'.join(_HOSTS)})")
# Matched as text, since URL parsers disagree about backslashes and @ signs.
_ADDRESS = re.compile(r"(https?://[^/]+)/[\w.~:/?=&%+-]+", re.ASCII)


def service_of(endpoint: str) -> str | None:
    """Its origin, if that is a known push service's."""
    origin = match[1] if (match := _ADDRESS.fullmatch(endpoint)) else ""
    return origin if _KNOWN.fullmatch(origin) or origin in settings.SPEED_PUSH_SERVICES else None
