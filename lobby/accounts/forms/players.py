"""The forms that need no account: a nickname, another player and a picture."""

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from lobby.accounts.devices import players
from lobby.accounts.forms import Form, fields
from lobby.models import User
from lobby.names.pictures import ANIMALS, COLOURS


class NicknameForm(Form):
    nickname = fields.nickname()

    def clean_nickname(self) -> str:
        """Without one, a guest goes by the name that they were given."""
        return self.checked(self.cleaned_data["nickname"], self.request.user.pk)

    def checked(self, typed: str, user_id: int | None) -> str:
        if not typed:
            return ""
        if (namesake := players.called(self.request, typed)) and namesake.user.pk != user_id:
            raise ValidationError(
                _("Someone on this device has that name. Add a letter or a number.")
            )
        return User(pk=user_id).check_name(typed)


class NewPlayerForm(NicknameForm):
    def clean_nickname(self) -> str:
        if not players.has_room(self.request):
            raise ValidationError(players.FULL)
        return self.checked(self.cleaned_data["nickname"], None)


class PictureForm(Form):
    animal = forms.ChoiceField(choices=ANIMALS, error_messages=fields.choice(_("Pick an animal.")))
    colour = forms.ChoiceField(choices=COLOURS, error_messages=fields.choice(_("Pick a colour.")))
