"""A player's language. Pages go by the language cookie, which follows whoever is playing."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from lobby.accounts.devices import cookie
from lobby.models import User


def chosen_here(request: HttpRequest) -> str:
    """Empty if the pages are in the browser's own language."""
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    return chosen if chosen in dict(settings.LANGUAGES) else ""


def follow(request: HttpRequest, response: HttpResponse, user: User) -> None:
    """For a player who has just signed in."""
    if not (user.language or cookie.tokens(request.COOKIES)):
        user.change(language=chosen_here(request))  # Nobody else can have chosen it.
    if user.language != chosen_here(request):
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            user.language,
            max_age=settings.LANGUAGE_COOKIE_AGE if user.language else 0,
            secure=settings.LANGUAGE_COOKIE_SECURE,
            samesite="Lax",
        )
