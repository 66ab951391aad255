"""Form fields that suit a phone's keyboard."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from lobby.accounts.names import MAX_TYPED_LENGTH

AS_TYPED = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}
# In place of Django's own message, which is too formal.
BAD_CHARACTER = {
    "null_characters_not_allowed": _("That has a hidden character in it. Type it again.")
}
NAME, PASSWORD, NEW_PASSWORD, EMAIL = _("Name"), _("Password"), _("New password"), _("Email")


def name(label: StrOrPromise = NAME, help_text: StrOrPromise = "") -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        max_length=MAX_TYPED_LENGTH,
        widget=forms.TextInput({**AS_TYPED, "autocomplete": "username"}),
        error_messages={
            **BAD_CHARACTER,
            "required": _("Type a name."),
            "max_length": _("That name is far too long."),
        },
    )


def new_name() -> forms.CharField:
    # Translators: “It” is the name.
    return name(help_text=_("Other players see it. A nickname is safer than your full name."))


def nickname() -> forms.CharField:
    field = name(
        _("Nickname"),
        # Translators: “It” is the nickname.
        _("Other players see it, so leave out your full name."),
    )
    field.required = False
    field.widget.attrs["autocomplete"] = "nickname"
    return field


def password(
    label: StrOrPromise = PASSWORD, autocomplete: str = "current-password", **options: Any
) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        widget=forms.PasswordInput({**AS_TYPED, "autocomplete": autocomplete}),
        error_messages={**BAD_CHARACTER, "required": _("Type a password.")},
        **options,
    )


def new_password(label: StrOrPromise = NEW_PASSWORD, *, validate: bool = True) -> forms.CharField:
    return password(
        label,
        "new-password",
        help_text=_("8 or more letters or numbers. Three silly words work well."),
        validators=[validate_password] if validate else [],
    )


def email(
    label: StrOrPromise = EMAIL, help_text: StrOrPromise = "", *, required: bool = False
) -> forms.EmailField:
    return forms.EmailField(
        label=label,
        help_text=help_text,
        required=required,
        max_length=254,
        widget=forms.EmailInput({**AS_TYPED, "autocomplete": "email"}),
        error_messages={
            **BAD_CHARACTER,
            "required": _("Type an email address."),
            "max_length": _("That email address is far too long."),
            "invalid": _("That is not an email address. One looks like sam@example.com."),
        },
    )


def choice(message: StrOrPromise) -> dict[str, StrOrPromise]:
    return {"required": message, "invalid_choice": message}
