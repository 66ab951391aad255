"""The cookies that say who is signed in."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.sessions import middleware
from django.contrib.sessions.exceptions import SessionInterrupted
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from lobby.accounts.sessions.retries import RetryMixin
from realtime.access import session_cookies
from realtime.access.session_store import SessionStore


class SessionMiddleware(RetryMixin, middleware.SessionMiddleware):
    """Django's, with renewal and the spare cookie of `realtime.access.session_cookies`."""

    def process_request(self, request: HttpRequest) -> None:
        request.session = SessionStore(session_cookies.session_key(request.COOKIES) or None)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        session = request.session
        assert isinstance(session, SessionStore)
        try:
            response = super().process_response(request, response)
        except SessionInterrupted:
            if session.exists(session.session_key or ""):
                raise  # An outage.
            # Another tab has signed in or out. Keep this response, but leave that tab's cookies.
            response.cookies.clear()
            return response
        if "X-Live" in request.headers:
            # A background fetch may leave with the old session while a form starts a new one,
            # and be answered last. So it sets no cookie, and leaves the renewal to a page.
            response.cookies.clear()
        elif session.is_empty() and not session.modified:
            # Django deletes a cookie that it does not know, but it may be another site's.
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        elif _used_session(request, response):
            key = session.session_key or ""
            _sync_cookie(request, response, "session", key)
            if key and (session.modified or session.renew()):
                _renew_cookies(request, response, key)
        return response


def keep_pages_private(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """No cache keeps a player's pages, and viewer.js can tell when they have signed out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if _used_session(request, response):
            viewer = str(request.user.pk or "")
            _sync_cookie(request, response, "viewer", viewer)
            if viewer:
                add_never_cache_headers(response)
        return response

    return middleware


def was_signed_in(request: HttpRequest) -> bool:
    """Whether the last page that this browser opened was a player's."""
    return bool(request.COOKIES.get(session_cookies.own_name("viewer")))


def context(request: HttpRequest) -> dict[str, str]:
    return {"viewer_cookie": session_cookies.own_name("viewer")}


def session_cookie_options(request: HttpRequest) -> dict[str, Any]:
    """The options of a cookie that lasts as long as a session."""
    return session_cookies.cookie_options(request, settings.SESSION_COOKIE_AGE)


def _used_session(request: HttpRequest, response: HttpResponse) -> bool:
    return request.session.accessed and response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR


def _sync_cookie(request: HttpRequest, response: HttpResponse, purpose: str, value: str) -> None:
    if request.COOKIES.get(session_cookies.own_name(purpose), "") != value:
        _set_cookie(request, response, purpose, value)


def _renew_cookies(request: HttpRequest, response: HttpResponse, key: str) -> None:
    """Extend every cookie that identifies the player, so that they expire with the session."""
    usual = settings.SESSION_COOKIE_NAME
    # If it holds another key, it belongs to another site on this host.
    if usual not in response.cookies and request.COOKIES.get(usual, key) == key:
        response.set_cookie(usual, key, **session_cookie_options(request))
    for purpose in ("session", "viewer", "aside"):
        name = session_cookies.own_name(purpose)
        if name not in response.cookies and (value := request.COOKIES.get(name)):
            _set_cookie(request, response, purpose, value)


def _set_cookie(request: HttpRequest, response: HttpResponse, purpose: str, value: str) -> None:
    options = session_cookie_options(request) | {"httponly": purpose != "viewer"}
    if not value:
        options["max_age"] = 0
    response.set_cookie(session_cookies.own_name(purpose), value, **options)
