from django import forms

from games.forms import ForgivingChoiceField
from games.models import LEVELS
from games.rules.score import MAX_HANDICAP, Options
from games.table.state import Level

HANDICAPS = [
    (cards, "You {}, they {}".format(*Options(handicap=cards).shares) if cards else "20 each")
    for cards in range(-MAX_HANDICAP, MAX_HANDICAP + 1)
]


class StartForm(forms.Form):
    """Every way of starting a game posts this. All of it is optional."""

    level = ForgivingChoiceField(
        choices=LEVELS,
        coerce=Level,
        empty_value=None,
        required=False,
        error_messages={"invalid_choice": "Choose a level: gentle, casual, quick or fierce."},
    )
    all_six = forms.BooleanField(required=False)
    decider = forms.BooleanField(required=False)
    handicap = ForgivingChoiceField(
        choices=HANDICAPS,
        coerce=int,
        required=False,
        error_messages={"invalid_choice": f"A handicap is {MAX_HANDICAP} cards at most."},
    )

    @property
    def options(self) -> Options:
        data = self.cleaned_data
        return Options(data["all_six"], data["decider"], data["handicap"] or 0)

    @property
    def problem(self) -> str:
        return " ".join(str(errors[0]) for errors in self.errors.values())
