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
        """An empty nickname restores the name that the guest was given."""
        typed = self.cleaned_data["nickname"]
        return User(pk=self.request.user.pk).check_name(typed) if typed else ""


class NewPlayerForm(Form):
    nickname = fields.nickname()

    def clean_nickname(self) -> str:
        """Without one, they go by the name that they are given."""
        typed = self.cleaned_data["nickname"]
        if len(players.players(self.request)) >= players.MAX_PLAYERS:
            raise ValidationError(_("This device is full. Remove a player first."))
        if typed and players.called(self.request, typed):
            raise ValidationError(
                _("Someone on this device has that name. Add a letter or a number.")
            )
        return User().check_name(typed) if typed else ""


class PictureForm(Form):
    animal = forms.ChoiceField(choices=ANIMALS, error_messages=fields.choice(_("Pick an animal.")))
    colour = forms.ChoiceField(choices=COLOURS, error_messages=fields.choice(_("Pick a colour.")))
