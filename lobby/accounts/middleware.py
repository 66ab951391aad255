"""What a browser is told about who is signed in."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib.sessions import middleware
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from realtime import session_cookies


class SessionMiddleware(middleware.SessionMiddleware):
    """Django's, with the spare cookie of `realtime.session_cookies`."""

    def process_request(self, request: HttpRequest) -> None:
        request.session = SessionStore(session_cookies.session_key(request.COOKIES) or None)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        session = request.session
        response = super().process_response(request, response)
        if session.is_empty() and not session.modified:
            # Django deletes a cookie that it does not know, which may be the other site's.
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        elif _read_session(request, response):
            _keep_cookie(request, response, "session", session.session_key or "", httponly=True)
        return response


def keep_pages_private(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """No cache keeps a player's pages, and viewer.js can tell when they have signed out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if _read_session(request, response):
            viewer = str(request.user.pk or "")
            _keep_cookie(request, response, "viewer", viewer, httponly=False)
            if viewer:
                add_never_cache_headers(response)
        return response

    return middleware


def was_signed_in(request: HttpRequest) -> bool:
    """Whether the last page that this browser opened was a player's."""
    return bool(request.COOKIES.get(session_cookies.own_name("viewer")))


def context(request: HttpRequest) -> dict[str, str]:
    return {"viewer_cookie": session_cookies.own_name("viewer")}


def _read_session(request: HttpRequest, response: HttpResponse) -> bool:
    return request.session.accessed and response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR


def _keep_cookie(
    request: HttpRequest, response: HttpResponse, purpose: str, value: str, *, httponly: bool
) -> None:
    name = session_cookies.own_name(purpose)
    renewed = request.session.modified and value
    if renewed or request.COOKIES.get(name, "") != value:
        response.set_cookie(
            name,
            value,
            max_age=settings.SESSION_COOKIE_AGE if value else 0,
            secure=request.is_secure(),
            httponly=httponly,
            samesite="Lax",
        )
