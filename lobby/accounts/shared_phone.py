"""Whoever was on a phone before someone else signed in there."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib import auth
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from lobby.models import User
from realtime.session_cookies import own_name

ANSWER = "guest_games"


def leaves_guest(request: HttpRequest) -> bool:
    """Whether the form says that the guest's games are someone else's."""
    return request.POST.get(ANSWER, "").strip().lower() == "leave"


def set_aside(request: HttpRequest) -> User | None:
    """The guest who was left behind on this phone, or the player who was banned on it."""
    user_id = request.get_signed_cookie(own_name("aside"), None)
    return _guest_or_banned(user_id) if user_id else None


def keep_player_aside(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A guest has no password, so they are signed back in when the other's session has ended."""

    def middleware(request: HttpRequest) -> HttpResponse:
        cookie = own_name("aside")
        may_change = request.method == "POST" or cookie in request.COOKIES
        if not may_change or "X-Live" in request.headers:
            return get_response(request)
        before = request.session.get(auth.SESSION_KEY)
        response = get_response(request)
        if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return response
        after = request.session.get(auth.SESSION_KEY)
        if after is None and (guest := set_aside(request)) and guest.is_guest:
            auth.login(request, guest)
            response.delete_cookie(cookie, samesite="Lax")
        elif before and after and before != after and not set_aside(request):
            left = _guest_or_banned(before)
            if left and (leaves_guest(request) or not left.is_active):
                response.set_signed_cookie(
                    cookie,
                    before,
                    max_age=settings.SESSION_COOKIE_AGE,
                    secure=request.is_secure(),
                    httponly=True,
                    samesite="Lax",
                )
        return response

    return middleware


def _guest_or_banned(user_id: str) -> User | None:
    return User.objects.filter(Q(is_guest=True) | Q(is_active=False), pk=user_id).first()
