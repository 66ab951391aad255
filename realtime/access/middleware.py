from collections.abc import Callable

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse

from realtime.access import sessions


def end_sockets_with_session(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """However a request ends its session, by signing out or in as another, its sockets end."""

    def middleware(request: HttpRequest) -> HttpResponse:
        user_id = request.session.get(SESSION_KEY) if request.method == "POST" else None
        key = request.session.session_key
        response = get_response(request)
        if user_id and request.session.session_key != key:
            sessions.session_ended(int(user_id))
        return response

    return middleware
