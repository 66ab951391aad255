"""The device cookie: `MARK.TOKEN.TOKEN`, with a token for each player, the latest first.

The mark stands for the session that it was written in, and is empty if nobody was playing. So most
pages can tell with no query that nothing has changed.
"""

import hashlib
from collections.abc import Iterable, Mapping

from django.http import HttpRequest, HttpResponseBase

from games.models.links import TOKEN
from realtime.access.session_cookies import cookie_options, own_name

PREFIX = "speed_device_"
MAX_TOKENS = 100
"""As many as a browser keeps in one cookie."""


def name() -> str:
    return own_name("device")


def own_tokens(cookies: Mapping[str, str]) -> list[str]:
    return TOKEN.findall(cookies.get(name(), ""))


def tokens(cookies: Mapping[str, str]) -> list[str]:
    """A restore can change the cookie's name. Another Speed's tokens match no row here."""
    values = [value for key, value in cookies.items() if key.startswith(PREFIX)]
    found = [*own_tokens(cookies), *TOKEN.findall(" ".join(values))]
    return [*dict.fromkeys(found)][: 2 * MAX_TOKENS]


def mark_in(cookies: Mapping[str, str]) -> str:
    return cookies.get(name(), "").partition(".")[0]


def mark_of(session_key: str) -> str:
    return session_key and hashlib.sha256(session_key.encode()).hexdigest()[:8]


def write(
    request: HttpRequest, response: HttpResponseBase, session_key: str, tokens: Iterable[str]
) -> None:
    if value := ".".join([mark_of(session_key), *tokens][: 1 + MAX_TOKENS]):
        response.set_cookie(name(), value, **cookie_options(request))
    elif name() in request.COOKIES:
        response.delete_cookie(name(), samesite="Lax")
