"""Pages and actions that need a player, or one who has signed up."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib.auth.decorators import user_passes_test
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from lobby.models import User
from lobby.models.users import has_account

View = Callable[..., HttpResponse]


account_required = user_passes_test(has_account)


def account_action(*, page: str) -> Callable[[View], View]:
    """For a POST. Signing in cannot repeat one, so it leads to the `page` with its button."""
    return partial(_action, may=has_account, page=page)


def player_action(action: View) -> View:
    """The same for a guest too, with its button on the front page."""
    return _action(action, may=lambda user: isinstance(user, User), page="lobby")


def _action(action: View, *, may: Callable[[object], bool], page: str) -> View:
    @require_POST
    @wraps(action)
    def view(request: HttpRequest, **route: Any) -> HttpResponse:
        return action(request, **route) if may(request.user) else redirect_to_login(reverse(page))

    return view
