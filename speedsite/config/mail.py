"""EMAIL_URL and SPEED_EMAIL_FROM, checked and turned into Django's settings."""

import re
from email.utils import parseaddr
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_BAD_URL = (
    "EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587, smtp+ssl://USER:PASSWORD@HOST:465 "
    "or smtp://HOST:25, with any special character in the password percent-encoded."
)


class Server(NamedTuple):
    backend: str
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = ""
    starttls: bool = False
    tls: bool = False


NO_SERVER = Server("django.core.mail.backends.dummy.EmailBackend")


def server(url: str) -> Server:
    if not url:
        return NO_SERVER
    if url == "consolemail://":
        return Server("django.core.mail.backends.console.EmailBackend")
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise ImproperlyConfigured(_BAD_URL) from None
    # Ignoring something like ?tls=1 would send the password in the clear.
    extras = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in _PORTS or not parts.hostname or extras:
        raise ImproperlyConfigured(_BAD_URL)
    return Server(
        "django.core.mail.backends.smtp.EmailBackend",
        host=parts.hostname,
        port=port or _PORTS[parts.scheme],
        user=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        starttls=parts.scheme == "smtp+tls",
        tls=parts.scheme == "smtp+ssl",
    )


def sender(chosen: str, mail: Server, public_url: str) -> str:
    if not chosen:
        own = f"speed@{urlsplit(public_url).hostname or 'localhost'}"
        return f"Speed <{mail.user if _ADDRESS.fullmatch(mail.user) else own}>"
    if not chosen.isprintable() or not _ADDRESS.fullmatch(parseaddr(chosen)[1]):
        raise ImproperlyConfigured(
            f"SPEED_EMAIL_FROM must be an address like speed@example.com, not {chosen!r}."
        )
    return chosen
