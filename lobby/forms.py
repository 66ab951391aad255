from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy, ngettext_lazy

from games.forms import ForgivingChoiceField
from games.models import LEVELS
from games.rules.score import MAX_HANDICAP, Options
from games.table.state import Level

# Translators: How many cards you and your one opponent start with.
_UNEVEN = gettext_lazy("You {yours}, they {theirs}")
# Translators: Both players start with 20 cards.
_EVEN = gettext_lazy("20 each")
_SHARES = {
    cards: Options(handicap=cards).shares for cards in range(-MAX_HANDICAP, MAX_HANDICAP + 1)
}
HANDICAPS = [
    (cards, format_lazy(_UNEVEN, yours=yours, theirs=theirs) if cards else _EVEN)
    for cards, (yours, theirs) in _SHARES.items()
]
_TOO_UNEVEN = ngettext_lazy(
    "A handicap is {count} card at most.", "A handicap is {count} cards at most.", MAX_HANDICAP
)


class StartForm(forms.Form):
    """Every way of starting a game posts this. All of it is optional."""

    level = ForgivingChoiceField(
        choices=LEVELS,
        coerce=Level,
        empty_value=None,
        required=False,
        error_messages={
            "invalid_choice": gettext_lazy("Choose a level: gentle, casual, quick or fierce.")
        },
    )
    all_six = forms.BooleanField(required=False)
    decider = forms.BooleanField(required=False)
    handicap = ForgivingChoiceField(
        choices=HANDICAPS,
        coerce=int,
        required=False,
        error_messages={"invalid_choice": format_lazy(_TOO_UNEVEN, count=MAX_HANDICAP)},
    )

    @property
    def options(self) -> Options:
        data = self.cleaned_data
        return Options(data["all_six"], data["decider"], data["handicap"] or 0)

    @property
    def problem(self) -> str:
        return " ".join(str(errors[0]) for errors in self.errors.values())
