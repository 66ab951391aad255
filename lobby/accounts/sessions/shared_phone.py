"""Remembers the guest or banned player who used a phone before someone else signed in there."""

from collections.abc import Callable
from http import HTTPStatus

from django.contrib import auth
from django.core import signing
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from lobby.accounts.sessions.middleware import session_cookie_options
from lobby.models import User
from realtime.access.session_cookies import own_name

ANSWER, KEEP, LEAVE = "guest_games", "keep", "leave"
SALT = "id and date joined"


def answer(request: HttpRequest) -> str:
    """What the form says to do with the guest's games: `KEEP`, `LEAVE` or empty."""
    said = request.POST.get(ANSWER, "").strip().lower()
    return said if said in (KEEP, LEAVE) else ""


def set_aside(request: HttpRequest) -> User | None:
    """The guest who was left behind on this phone, or the player who was banned on it."""
    cookie = own_name("aside")
    if identity := request.get_signed_cookie(cookie, None, salt=SALT):
        user = _guest_or_banned(identity.partition("-")[0])
        return user if user and _identity(user) == identity else None
    # 0.2.0 signed only the id. A user who joined after it was signed has reused that id.
    if (user_id := request.get_signed_cookie(cookie, None)) and (user := _guest_or_banned(user_id)):
        signed_at = signing.b62_decode(request.COOKIES[cookie].split(":")[1])
        return user if int(user.date_joined.timestamp()) <= signed_at else None
    return None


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
        if before and after and before != after:
            left = None if set_aside(request) else _guest_or_banned(before)
            if left and (answer(request) != KEEP or not left.is_active):
                response.set_signed_cookie(
                    cookie, _identity(left), SALT, **session_cookie_options(request)
                )
        elif cookie in request.COOKIES and _has_no_user(request) and _sign_guest_back_in(request):
            response.delete_cookie(cookie, samesite="Lax")
        return response

    return middleware


def _has_no_user(request: HttpRequest) -> bool:
    """The session of an account that was deleted elsewhere still holds its id."""
    if request.user.is_authenticated:
        return False
    user_id = request.session.get(auth.SESSION_KEY)
    return not (user_id and User.objects.filter(pk=user_id).exists())


def _sign_guest_back_in(request: HttpRequest) -> bool:
    if not ((guest := set_aside(request)) and guest.is_guest):
        return False
    with transaction.atomic():
        if is_there := any(each.is_guest for each in User.objects.lock(guest)):
            auth.login(request, guest)
    return is_there


def _identity(user: User) -> str:
    """An id alone could be someone else's after a restore. `dumpdata` keeps only milliseconds."""
    return f"{user.pk}-{user.date_joined:%Y%m%d%H%M%S%f}"[:-3]


def _guest_or_banned(user_id: str) -> User | None:
    return User.objects.filter(Q(is_guest=True) | Q(is_active=False), pk=user_id).first()
