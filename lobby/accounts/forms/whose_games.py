"""The question that a form asks before it replaces a guest: are their games yours?"""

from functools import cached_property
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from games.models import Series
from lobby.accounts import extensions
from lobby.accounts.guests import guest_of
from lobby.accounts.sessions import shared_phone
from lobby.models import User


class AsksWhoseGames(forms.Form):
    """account/whose_games.html shows the question. With no answer, the form is not valid."""

    request: Any

    @cached_property
    def guest_name(self) -> str:
        """The guest's name, as they have seen it. Empty if there is nothing to ask."""
        guest = guest_of(self.request) if self.request else None
        if guest is None or not _has_something_to_lose(guest):
            return ""
        aliases = (extension.last_alias(guest) for extension in extensions.registered)
        return guest.nickname or next(filter(None, aliases), guest.username)

    @property
    def answer(self) -> str:
        return shared_phone.answer(self.request) if self.request else ""

    def clean(self) -> Any:
        if self.answer or not self.guest_name:
            return super().clean()
        for field in self.fields.values():
            if isinstance(field.widget, forms.PasswordInput):
                field.widget.render_value = True  # Keep it: the password was not wrong.
        raise forms.ValidationError(_("Tell us if the games on this phone are yours."))


def _has_something_to_lose(guest: User) -> bool:
    if Series.objects.played_by(guest.pk).exists() or guest.invites.open().exists():
        return True
    uses = filter(None, (extension.in_use() for extension in extensions.registered))
    return any(User.objects.filter(use, pk=guest.pk).exists() for use in uses)
