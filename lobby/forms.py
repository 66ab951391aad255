from typing import Any

from django import forms

from games.models import LEVELS
from games.table.state import Level


class ForgivingChoiceField(forms.ChoiceField):
    def to_python(self, value: Any) -> str:
        return str(value or "").strip().lower()


class BotForm(forms.Form):
    level = ForgivingChoiceField(
        choices=LEVELS,
        required=False,
        error_messages={"invalid_choice": "Choose a level: gentle, casual, quick or fierce."},
    )

    def clean_level(self) -> Level:
        return Level(self.cleaned_data["level"] or Level.CASUAL)
