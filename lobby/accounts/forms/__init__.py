from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from lobby import limits
from lobby.accounts import extensions, rate_limits
from lobby.accounts.access import barriers
from lobby.accounts.forms import fields
from lobby.accounts.guests import whose_games
from lobby.accounts.names import save_with_name
from lobby.accounts.passwords import recovery
from lobby.models import User


class Form(forms.Form):
    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request

    def clean(self) -> dict[str, Any] | None:
        # The pages ask for a new password once, but a client may send it twice.
        password = self.cleaned_data.get("password1")
        if password and self.data.get("password2", password) != password:
            self.add_error("password1", _("The two passwords are not the same."))
        return super().clean()


def optional_email() -> forms.EmailField:
    if settings.SPEED_SENDS_EMAIL:
        # Translators: About an email address.
        use = _("Only used if you forget your password. A parent's is fine.")
    else:
        # Translators: About an email address.
        use = _("Only the people who run this site see it. A parent's is fine.")
    return fields.email(_("Email (you can skip this)"), use)


class SignupForm(Form, allauth_forms.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = {
            "username": fields.new_name(),
            "password1": fields.new_password(fields.PASSWORD, validate=False),  # allauth does that.
            "email": optional_email(),
        }
        self.user: User = get_adapter().new_user(self.request)

    def clean_username(self) -> str:
        return self.user.check_name(self.cleaned_data["username"])

    def clean(self) -> dict[str, Any] | None:
        if whose_games.needs_answer(self.request):
            self.fields["password1"].widget.render_value = True  # Keep it: it was not wrong.
            raise ValidationError(_("Tell us if the games on this phone are yours."))
        return super().clean()

    def save(self, request: HttpRequest) -> User:
        """The email stays on the user alone: allauth's own copy is for verifying addresses."""
        if not self.user.pk:
            barriers.check_may_add_player(request)
        rate_limits.SIGN_UPS.spend(limits.address(request))
        get_adapter().save_user(request, self.user, self, commit=False)
        with transaction.atomic():
            # The save writes the whole row, which must still be that of a guest who may play.
            if self.user.pk and not any(
                u.may_sign_up and u.is_active for u in User.objects.lock(self.user)
            ):
                raise User.DoesNotExist
            save_with_name(self.user, self.cleaned_data["username"])
            for extension in extensions.registered:
                extension.signed_up(self.user)
        return self.user


class LoginForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = {"login": fields.name(), "password": fields.password()}

    @transaction.atomic  # The guest's session and games go only if the sign-in works.
    def login(self, request: HttpRequest, redirect_url: str | None = None) -> HttpResponse:
        """allauth's would store the name in the session, where it would outlive the account."""
        response: HttpResponse = perform_login(request, self.user, redirect_url=redirect_url)
        return response


class NewPasswordForm(Form):
    password1 = fields.new_password()


class RecoveryCodeForm(NewPasswordForm):
    field_order = ["login", "code"]
    login = fields.name()
    code = forms.CharField(
        label=_("Recovery code"),
        # Translators: “It” is the recovery code.
        help_text=_("You got it when you signed up. It has 12 letters and numbers."),
        widget=forms.TextInput(
            {**fields.AS_TYPED, "autocapitalize": "characters", "autocomplete": "off", "dir": "ltr"}
        ),
        error_messages={**fields.BAD_CHARACTER, "required": _("Type your recovery code.")},
    )

    def account(self) -> User:
        name = self.cleaned_data["login"]
        with rate_limits.guessing("recovery code", self.request, name):
            if account := recovery.account_with_code(name, self.cleaned_data["code"]):
                return account
            raise ValidationError(_("That name and code don't go together. Check them both."))


class ResetEmailForm(Form):
    email = fields.email(
        # Translators: About an email address.
        help_text=_("The one on your account. It may be a parent's."),
        required=True,
    )


class OwnerForm(Form):
    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user


class NameForm(OwnerForm):
    username = fields.new_name()

    def clean_username(self) -> str:
        return self.user.check_name(self.cleaned_data["username"])


class ConfirmForm(OwnerForm):
    """Asks for the password, so that someone who borrows a signed-in phone cannot do this."""

    password = fields.password(_("Your password"))

    def clean_password(self) -> None:
        with limits.guess(
            {rate_limits.OWN_PASSWORD: (self.user.pk, self.request.session.session_key)}
        ):
            if not self.user.check_password(self.cleaned_data["password"]):
                raise ValidationError(_("That is not your password. Try again."))


class EmailForm(ConfirmForm):
    field_order = ["email"]
    # Translators: About an email address.
    email = fields.email(help_text=_("A parent's is fine. Leave it empty to have none."))


class PasswordForm(ConfirmForm):
    password = fields.password(_("Your password now"))
    password1 = fields.new_password()
