"""Why a visitor may not start playing or sign up, and the page that tells them."""

from enum import StrEnum
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from lobby.accounts.access import private_site
from lobby.accounts.sessions import shared_phone
from lobby.accounts.sessions.middleware import was_signed_in
from realtime.access import sessions


class Barrier(StrEnum):
    BANNED = "banned"
    SIGNED_OUT = "signed_out"
    NOT_INVITED = "not_invited"


class BarredError(Exception):
    def __init__(self, barrier: Barrier) -> None:
        super().__init__(barrier)
        self.barrier = barrier


def is_banned(request: HttpRequest) -> bool:
    """To Django, a banned player is a visitor who has not signed in."""
    if request.user.is_authenticated:
        return False
    key, earlier = request.session.session_key, shared_phone.set_aside(request)
    return bool((key and sessions.is_banned(key)) or (earlier and not earlier.is_active))


def was_signed_out(request: HttpRequest) -> bool:
    """Whether the session has ended from elsewhere since this browser last opened a page."""
    return was_signed_in(request) and request.user.is_anonymous and not is_banned(request)


def check_may_join(request: HttpRequest) -> None:
    if is_banned(request):
        raise BarredError(Barrier.BANNED)
    if not private_site.is_allowed_in(request):
        raise BarredError(Barrier.NOT_INVITED)


def check_may_play(request: HttpRequest) -> None:
    # Their page still has their name on it, so they would not expect to play as a guest.
    if was_signed_out(request):
        raise BarredError(Barrier.SIGNED_OUT)
    check_may_join(request)
    private_site.admit_guest(request)


class BarredMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, BarredError):
            return None
        # These two addresses lead back to the table or room. Other forms' refuse a GET.
        name = request.resolver_match and request.resolver_match.url_name
        back_to = request.path if name in ("invite", "room_join") else "/"
        context = {"barrier": error.barrier, "back_to": back_to}
        return render(request, "account/barred.html", context, status=HTTPStatus.FORBIDDEN)
