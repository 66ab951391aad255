"""Why a visitor may not start playing or sign up, and the page that tells them."""

from enum import StrEnum
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from lobby.accounts.access import private_site
from lobby.accounts.devices import cookie, players
from lobby.models import User


class Barrier(StrEnum):
    BANNED = "banned"
    BANNED_HERE = "banned_here"
    SIGNED_OUT = "signed_out"
    NOT_INVITED = "not_invited"
    IN_CARE = "in_care"
    """A child's leader decides this."""


class BarredError(Exception):
    def __init__(self, barrier: Barrier) -> None:
        super().__init__(barrier)
        self.barrier = barrier


def is_banned(request: HttpRequest) -> bool:
    """To Django, a banned player is a visitor who has not signed in."""
    return request.user.is_anonymous and players.has_banned_player(request)


def was_signed_out(request: HttpRequest) -> bool:
    """Whether the session has ended from elsewhere since this browser last opened a page."""
    was_playing = bool(cookie.mark_in(request.COOKIES))
    return was_playing and request.user.is_anonymous and not is_banned(request)


def check_may_join(request: HttpRequest) -> None:
    if is_banned(request):
        raise BarredError(Barrier.BANNED)
    if not private_site.is_allowed_in(request):
        raise BarredError(Barrier.NOT_INVITED)


def check_may_add_player(request: HttpRequest) -> None:
    """A ban leaves the device's other players alone, but nobody new starts there."""
    if players.has_banned_player(request):
        raise BarredError(Barrier.BANNED if request.user.is_anonymous else Barrier.BANNED_HERE)
    if not is_hosted(request):
        check_may_join(request)


def is_hosted(request: HttpRequest) -> bool:
    """Whether one of this device's players could invite someone to a private site."""
    return any(private_site.is_admitted(player.user) for player in players.players(request))


def check_may_play(request: HttpRequest) -> None:
    # Their page still has their name on it, so they would not expect to play as a guest.
    if was_signed_out(request):
        raise BarredError(Barrier.SIGNED_OUT)
    check_may_join(request)
    private_site.admit_guest(request)


def check_may_meet_strangers(request: HttpRequest) -> None:
    """For making a link, a room or a sign-in code, which anyone might use."""
    if isinstance(request.user, User) and request.user.is_sheltered:
        raise BarredError(Barrier.IN_CARE)


class BarredMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, BarredError):
            return None
        # These two addresses lead back to the table or room. Other forms' refuse a GET.
        name = request.resolver_match and request.resolver_match.url_name
        back_to = request.path if name in ("invite", "room_join") else "/"
        context = {"barrier": error.barrier, "back_to": back_to}
        return render(request, "account/barred.html", context, status=HTTPStatus.FORBIDDEN)
