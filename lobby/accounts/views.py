from typing import Any

from allauth.account import views as allauth_views
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from lobby.models import User


class OpenToGuests:
    """allauth turns away all who are signed in, or none. A guest is signed in, but welcome."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        view: Any = super()
        if isinstance(request.user, User) and not request.user.is_guest:
            return redirect(view.get_authenticated_redirect_url())
        return view.dispatch(request, *args, **kwargs)  # type: ignore[no-any-return]


class SignupView(OpenToGuests, allauth_views.SignupView):  # type: ignore[misc]
    pass


class LoginView(OpenToGuests, allauth_views.LoginView):  # type: ignore[misc]
    pass
