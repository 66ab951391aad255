from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from lobby.accounts import rate_limits
from lobby.accounts.forms import Form, fields
from lobby.accounts.names import find_account, save_with_name
from lobby.models import User


class FirstAdminForm(Form):
    """For a new account, or with its password, for one that the owner already plays with."""

    username = fields.new_name()
    password1 = fields.new_password(fields.PASSWORD)

    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        self.user = find_account(typed) or User(is_staff=True)
        return self.user.username or self.user.check_name(typed)

    def clean(self) -> dict[str, Any] | None:
        if not self.errors and self.user.pk:
            with rate_limits.guessing("password", self.request, self.user.username):
                if not self.user.check_password(self.cleaned_data["password1"]):
                    raise ValidationError(
                        _("That name is taken. If it is yours, type its password.")
                    )
        return super().clean()

    def save(self) -> User:
        if self.user.pk:
            self.user.change(is_staff=True, is_superuser=True)
        else:
            self.user.is_superuser = True
            self.user.set_password(self.cleaned_data["password1"])
            save_with_name(self.user, self.cleaned_data["username"])
        return self.user
