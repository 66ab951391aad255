"""The cookies that say who is signed in."""

from http import HTTPStatus

from django.conf import settings
from django.contrib.sessions import middleware
from django.contrib.sessions.exceptions import SessionInterrupted
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from lobby.accounts.devices import tracking
from lobby.accounts.sessions.retries import RetryMixin
from realtime.access import sessions
from realtime.access.session_cookies import cookie_options
from realtime.access.session_store import SessionStore, session_of


class SessionMiddleware(RetryMixin, middleware.SessionMiddleware):
    """Django's, with renewal and the device cookie."""

    def process_request(self, request: HttpRequest) -> None:
        request.session = SessionStore(request.COOKIES)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        session = session_of(request)
        is_used = session.accessed and response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR
        # A background fetch may leave with the old session while a form starts a new one, and be
        # answered last. So it sets no cookie, and leaves the renewal to a page.
        is_background = "X-Live" in request.headers
        if is_used and not is_background:
            tracking.bring_back_only_guest(request)
        if is_used and request.user.is_authenticated:
            add_never_cache_headers(response)
        try:
            response = super().process_response(request, response)
        except SessionInterrupted:
            if session.exists(session.session_key or ""):
                raise  # An outage.
            # Another tab has signed in or out. Keep this response, but leave that tab's cookies.
            response.cookies.clear()
            return response
        if session.is_empty() and not session.modified:
            # Django deletes a cookie that it does not know, but it may be another site's.
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        if is_used:
            sessions.end_sockets_if_over(session)
        if is_background:
            response.cookies.clear()
        elif is_used:
            tracking.keep_in_step(request, response, renew=_renew(request, response))
        return response


def _renew(request: HttpRequest, response: HttpResponse) -> bool:
    session, name = session_of(request), settings.SESSION_COOKIE_NAME
    if not ((key := session.session_key) and (session.modified or session.renew())):
        return False
    # If it holds another key, it belongs to another site on this host.
    if name not in response.cookies and request.COOKIES.get(name, key) == key:
        response.set_cookie(name, key, **cookie_options(request))
    return True
