import re
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from games.forms import ForgivingChoiceField
from games.models.options import as_fields
from lobby.invites.forms import StartForm
from rooms.models import Format
from rooms.models.tournaments import MAX_MINUTES, USUAL_MINUTES
from rooms.people import nicknames

USUAL_ROUNDS = 1
_BAD_MINUTES = format_lazy(
    gettext_lazy("An arena lasts a whole number of minutes, from 1 to {most}."), most=MAX_MINUTES
)


class FormatField(ForgivingChoiceField):
    def to_python(self, value: Any) -> str:
        return re.sub(r"[\s-]+", "_", super().to_python(value))


class TermsForm(StartForm):
    """All of it is optional."""

    format = FormatField(
        choices=Format.choices,
        required=False,
        error_messages={
            "invalid_choice": gettext_lazy("Choose a round robin, an arena or a knockout.")
        },
    )
    minutes = forms.IntegerField(
        min_value=1,
        max_value=MAX_MINUTES,
        required=False,
        error_messages=dict.fromkeys(["invalid", "min_value", "max_value"], _BAD_MINUTES),
    )
    even_up = forms.BooleanField(required=False)

    def clean_rounds(self) -> int:
        return self.cleaned_data["rounds"] or USUAL_ROUNDS

    def clean(self) -> None:
        """A field that was wrong falls back, so that the rest can be shown again."""
        for name, field in self.fields.items():
            self.cleaned_data.setdefault(name, field.clean(None))
        self.cleaned_data["rounds"] = self.clean_rounds()

    @property
    def terms(self) -> dict[str, Any]:
        """As fields of `Tournament`."""
        data = self.cleaned_data
        return as_fields(self.options) | {
            "format": data["format"] or Format.ROUND_ROBIN,
            "minutes": data["minutes"] or USUAL_MINUTES,
            "even_up": data["even_up"],
        }


class NicknameForm(forms.Form):
    nickname = forms.CharField(required=False)

    def clean_nickname(self) -> str:
        return nicknames.clean(self.cleaned_data["nickname"])

    @property
    def problem(self) -> str:
        return str(self.errors["nickname"][0])
