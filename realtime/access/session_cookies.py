"""Names and options for the site's own cookies."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

SALT = "realtime.session_cookies"
"""Browsers hold cookies under the names that this gives, so it never changes."""


def own_name(purpose: str) -> str:
    """A cookie's name that no other site has, not even another Speed."""
    return f"speed_{purpose}_{salted_hmac(SALT, purpose).hexdigest()[:8]}"


def cookie_options(request: HttpRequest, max_age: int | timedelta | None = None) -> dict[str, Any]:
    """For a cookie that no script reads. By default it lasts as long as a session."""
    max_age = settings.SESSION_COOKIE_AGE if max_age is None else max_age
    return {"max_age": max_age, "secure": request.is_secure(), "httponly": True, "samesite": "Lax"}
