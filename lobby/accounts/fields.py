"""Form fields that suit a phone's keyboard."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from lobby.names import MAX_TYPED_LENGTH

AS_TYPED = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}


def name(label: str = "Name", help_text: str = "") -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        max_length=MAX_TYPED_LENGTH,
        widget=forms.TextInput({**AS_TYPED, "autocomplete": "username"}),
        error_messages={"required": "Type a name.", "max_length": "That name is far too long."},
    )


def new_name() -> forms.CharField:
    return name(help_text="Other players see it. A nickname is safer than your full name.")


def nickname() -> forms.CharField:
    field = name("Nickname", "Other players see it, so leave out your full name.")
    field.required = False
    field.widget.attrs["autocomplete"] = "nickname"
    return field


def password(
    label: str = "Password", autocomplete: str = "current-password", **options: Any
) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        widget=forms.PasswordInput({**AS_TYPED, "autocomplete": autocomplete}),
        error_messages={"required": "Type a password."},
        **options,
    )


def new_password(label: str = "New password", *, validate: bool = True) -> forms.CharField:
    return password(
        label,
        "new-password",
        help_text="8 or more letters or numbers. Three silly words work well.",
        validators=[validate_password] if validate else [],
    )


def email(label: str = "Email", help_text: str = "", *, required: bool = False) -> forms.EmailField:
    return forms.EmailField(
        label=label,
        help_text=help_text,
        required=required,
        max_length=254,
        widget=forms.EmailInput({**AS_TYPED, "autocomplete": "email"}),
        error_messages={
            "required": "Type an email address.",
            "invalid": "That is not an email address. One looks like sam@example.com.",
        },
    )
