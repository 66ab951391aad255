"""Signing up, in and out."""

from typing import Any

from allauth.account import views as allauth_views
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse

from lobby.accounts import forms, guests
from lobby.accounts.access import barriers
from lobby.accounts.devices import players
from lobby.accounts.names import MAX_TYPED_LENGTH
from lobby.accounts.passwords import code_notice
from lobby.accounts.views.base import FormPage
from lobby.models import User


class WhileSignedIn(FormPage):
    """Turns away an account, unless it asks to add a player. allauth's check stops guests too."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        is_account = isinstance(request.user, User) and not request.user.is_guest
        if is_account and "another" not in request.GET:
            return HttpResponseRedirect(self.next_url or "/")
        return super().dispatch(request, *args, **kwargs)

    @property
    def another(self) -> str:
        """To add to allauth's link to the other form."""
        if "another" not in self.request.GET:
            return ""
        return "&another" if self.next_url else "?another"


class SignupView(allauth_views.SignupView, WhileSignedIn):  # type: ignore[misc]
    form_class = forms.SignupForm
    post = FormPage.post

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        barriers.check_may_join(request)
        is_child = isinstance(user := request.user, User) and user.in_care
        if is_child and not (self.another or guests.guest_of(request)):
            raise barriers.BarredError(barriers.Barrier.IN_CARE)
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        return response

    def get_initial(self) -> dict[str, Any]:
        guest = None if self.another else guests.guest_of(self.request)
        return {"username": guest.nickname if guest else "", **super().get_initial()}

    def form_valid(self, form: forms.SignupForm) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        code_notice.issue_and_show(self.request, response, self.user)
        return response


class LoginView(allauth_views.LoginView, WhileSignedIn):  # type: ignore[misc]
    form_class = forms.LoginForm
    post = FormPage.post

    @property
    def forgot_url(self) -> str:
        carried = {
            "next": self.next_url,
            "name": self.request.POST.get("login", "")[:MAX_TYPED_LENGTH],
        }
        return reverse("account_reset_password", query={k: v for k, v in carried.items() if v})


class LogoutView(allauth_views.LogoutView):  # type: ignore[misc]
    def post(self, *args: Any, **kwargs: Any) -> HttpResponse:
        players.forget_account(self.request)
        response: HttpResponse = super().post(*args, **kwargs)
        code_notice.hide(response)
        return response
