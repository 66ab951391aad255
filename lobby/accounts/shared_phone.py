"""A guest's games, when someone else signs in on the same phone."""

from collections.abc import Callable

from django.contrib import auth
from django.http import HttpRequest, HttpResponse

from lobby.models import User

ANSWER = "guest_games"
SET_ASIDE = "guest_set_aside"


def leaves_guest(request: HttpRequest) -> bool:
    """Whether the form says that the guest's games are someone else's."""
    return request.POST.get(ANSWER, "").strip().lower() == "leave"


def set_guest_aside(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A guest has no password, so one who is left behind, or banned, is back at sign-out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return get_response(request)
        session = request.session
        before, set_aside = session.get(auth.SESSION_KEY), session.get(SET_ASIDE)
        response = get_response(request)
        after = session.get(auth.SESSION_KEY)
        if before is None or before == after:
            return response
        guest = User.objects.filter(pk=set_aside or before, is_guest=True).first()
        if guest and after and (set_aside or leaves_guest(request) or not guest.is_active):
            session[SET_ASIDE] = guest.pk
        elif guest and set_aside:
            auth.login(request, guest)
        return response

    return middleware
