"""The account page and what it leads to. Each acts on whoever is signed in, and nobody else."""

from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.contrib import auth, messages
from django.contrib.auth.views import redirect_to_login
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseRedirect,
    JsonResponse,
)
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django.views.generic import View

from lobby.accounts import forms, rate_limits
from lobby.accounts.data import export
from lobby.accounts.data.deletion import delete_account
from lobby.accounts.devices import rows
from lobby.accounts.names import save_with_name
from lobby.accounts.passwords import code_notice
from lobby.accounts.views.base import FormPage, for_players, player_of
from lobby.models import User


class ForOwner(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path(), "account_login")
        if request.user.is_guest:
            return redirect_to_login(request.get_full_path(), "account_signup")
        # A copy, so that a refused change does not show on the page.
        self.user = User.objects.get(pk=request.user.pk)
        response = super().dispatch(request, *args, **kwargs)
        add_never_cache_headers(response)
        return response


@require_safe
@for_players
def overview(request: HttpRequest) -> HttpResponse:
    """For a guest too, who has a picture and devices."""
    here = {row.pk for row in rows.on_this_device(request)}
    devices = sorted(rows.of_player(player_of(request)), key=lambda row: row.pk not in here)
    return render(request, "account/account.html", {"devices": devices, "here": here})


class DataView(ForOwner):
    def get(self, request: HttpRequest) -> HttpResponse:
        rows.on_this_device(request)  # On its first page, this one has no row yet.
        return data_file(self.user, "speed-account.json")


def data_file(user: User, name: str) -> HttpResponse:
    readable = {"indent": 2, "ensure_ascii": False}
    response = JsonResponse(export.data_of(user), json_dumps_params=readable)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


class ChangePage(ForOwner, FormPage):
    def get_form_kwargs(self) -> dict[str, Any]:
        initial = {"username": self.user.username, "email": self.user.email}
        return {**super().get_form_kwargs(), "user": self.user, "initial": initial}

    def done(self, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return redirect("account")


class NameView(ChangePage):
    form_class = forms.NameForm
    template_name = "account/change_name.html"

    def form_valid(self, form: forms.NameForm) -> HttpResponse:
        rate_limits.RENAMES.spend(self.user.pk)
        save_with_name(self.user, form.cleaned_data["username"], only_name=True)
        return self.done(_("Your new name is saved. Use it to sign in."))


class EmailView(ChangePage):
    form_class = forms.EmailForm
    template_name = "account/change_email.html"

    def form_valid(self, form: forms.EmailForm) -> HttpResponse:
        self.user.email = form.cleaned_data["email"].lower()
        self.user.save(update_fields=["email"])
        return self.done(
            _("Your email is saved.") if self.user.email else _("Your email is removed.")
        )


class PasswordView(ChangePage):
    form_class = forms.PasswordForm
    template_name = "account/change_password.html"

    def form_valid(self, form: forms.PasswordForm) -> HttpResponse:
        self.user.set_password(form.cleaned_data["password1"])
        self.user.save(update_fields=["password"])
        auth.update_session_auth_hash(self.request, self.user)
        response = self.done(
            _(
                "Your new password is saved. Your other devices are signed out, "
                "and your old recovery code no longer works."
            )
        )
        code_notice.issue_and_show(self.request, response, self.user)
        return response


class NewCodeView(ChangePage):
    form_class = forms.ConfirmForm
    template_name = "account/new_code.html"

    def form_valid(self, form: forms.ConfirmForm) -> HttpResponse:
        response = redirect("account")
        code_notice.issue_and_show(self.request, response, self.user)
        return response


class DeleteView(ChangePage):
    form_class = forms.ConfirmForm
    template_name = "account/delete.html"

    def form_valid(self, form: forms.ConfirmForm) -> HttpResponse:
        delete_account(self.user)
        auth.logout(self.request)
        messages.success(self.request, _("Your account is deleted. Thanks for playing."))
        response = redirect("lobby")
        code_notice.hide(response)
        return response


@require_POST
def hide_code(request: HttpRequest) -> HttpResponse:
    response = HttpResponseRedirect(get_next_redirect_url(request) or "/")
    code_notice.hide(response)
    return response
