"""Showing a new recovery code until the player has put it somewhere safe.

Meanwhile it waits in a cookie of that browser, so the server never stores it readable.
"""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from lobby.accounts.passwords import recovery
from lobby.models import User
from realtime.access.session_cookies import cookie_options

COOKIE = "recovery_code"
LIFE = timedelta(days=1)


def issue_and_show(request: HttpRequest, response: HttpResponseBase, user: User) -> None:
    code = recovery.issue_code(user)
    response.set_signed_cookie(
        COOKIE,
        code,
        salt=user.recovery_hash,  # So it shows for this account only, and only while it works.
        **cookie_options(request, LIFE),
    )


def hide(response: HttpResponseBase) -> None:
    response.delete_cookie(COOKIE, samesite="Lax")


def context(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    if COOKIE not in request.COOKIES or not isinstance(user, User):
        return {}
    code = request.get_signed_cookie(COOKIE, None, salt=user.recovery_hash, max_age=LIFE)
    return {"recovery_code": code} if _is_own_page(request) else {"has_new_code": bool(code)}


def _is_own_page(request: HttpRequest) -> bool:
    """Other pages may be seen by an opponent or shown to a friend, so they get only a link."""
    route = request.resolver_match.view_name if request.resolver_match else ""
    return route == "lobby" or route.startswith("account")
