"""Pages and actions for players who have signed up."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import user_passes_test
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from lobby.models import User

View = Callable[..., HttpResponse]


def _has_account(user: object) -> bool:
    return isinstance(user, User) and not user.is_guest


account_required = user_passes_test(_has_account)


def account_action(*, page: str) -> Callable[[View], View]:
    """For a POST. Signing in cannot repeat one, so it leads to the `page` with its button."""

    def decorate(action: View) -> View:
        @require_POST
        @wraps(action)
        def view(request: HttpRequest, **route: Any) -> HttpResponse:
            if not _has_account(request.user):
                return redirect_to_login(reverse(page))
            return action(request, **route)

        return view

    return decorate
