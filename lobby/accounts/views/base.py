from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.generic import FormView

from lobby.accounts.names import MAX_TYPED_LENGTH
from lobby.limits import TooManyError
from lobby.models import User


def for_players(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A guest or an account. Signing in cannot repeat a POST, so that leads to the account page."""

    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if isinstance(request.user, User):
            return view(request, *args, **kwargs)
        back_to = reverse("account") if request.method == "POST" else request.get_full_path()
        return redirect_to_login(back_to, "account_login")

    return checked


def player_of(request: HttpRequest) -> User:
    """The user, in a view that only someone signed in can reach."""
    assert isinstance(request.user, User)
    return request.user


@method_decorator([sensitive_post_parameters(), never_cache], name="dispatch")
class FormPage(FormView[Any]):
    """A refusal, even one from `form_valid`, shows on the form and keeps what was typed."""

    http_method_names = ["get", "head", "post"]

    @property
    def next_url(self) -> str | None:
        """Where the player was going, if it is on this site."""
        url: str | None = get_next_redirect_url(self.request)
        return url

    def get_initial(self) -> dict[str, Any]:
        """account.js carries the name that was typed on one form to the next."""
        typed = self.request.GET.get("name", "")[:MAX_TYPED_LENGTH]
        return {"login": typed, "username": typed} if typed else {}

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "request": self.request}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        try:
            return self.form_valid(form) if form.is_valid() else self.form_invalid(form)
        except ValidationError as error:
            form.add_error(None, error)
            return self.form_invalid(form)
        except TooManyError as error:
            form.add_error(None, str(error))
            self.extra_context = {**(self.extra_context or {}), "limited": True}
            response = self.form_invalid(form)
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
            response["Retry-After"] = error.seconds
            return response
