"""The session's two cookies.

Browsers share cookies between the ports of a host, so another Django site there overwrites or
deletes `sessionid`. A spare copy, under a name that is this site's alone, outlasts that.
"""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest
from django.utils.crypto import salted_hmac


def own_name(purpose: str) -> str:
    """A cookie's name that no other site has, not even another Speed."""
    return f"speed_{purpose}_{salted_hmac(__name__, purpose).hexdigest()[:8]}"


def cookie_options(request: HttpRequest, max_age: int | timedelta) -> dict[str, Any]:
    """For a cookie that no script reads."""
    return {"max_age": max_age, "secure": request.is_secure(), "httponly": True, "samesite": "Lax"}


def session_key(cookies: Mapping[str, str]) -> str:
    """The usual cookie wins if it names a session of ours, because scripts set only that one."""
    usual = cookies.get(settings.SESSION_COOKIE_NAME, "")
    spare = cookies.get(own_name("session"), "")
    if usual and spare and usual != spare and not SessionStore().exists(usual):
        return spare
    return usual or spare
