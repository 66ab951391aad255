from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy, ngettext_lazy

from games.forms import ForgivingChoiceField
from games.models import LEVELS
from games.rules.ruleset import LENGTHS, STANDARD
from games.rules.score import MAX_HANDICAP, Options
from games.table.terms import Level, Terms

HANDICAPS = [
    (cards, "You {}, they {}".format(*Options(handicap=cards).shares) if cards else "20 each")
    for cards in range(-MAX_HANDICAP, MAX_HANDICAP + 1)
]
HEAD_STARTS = {"me": -1, "nobody": 0, "them": 1}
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
            "invalid_choice": gettext_lazy(
                "Choose a level: patient, gentle, casual, quick or fierce."
            )
        },
    )
    rounds = ForgivingChoiceField(
        choices=[(rounds, str(rounds)) for rounds in LENGTHS],
        coerce=int,
        required=False,
        error_messages={"invalid_choice": gettext_lazy("A match has 1, 3 or 6 rounds.")},
    )
    same_rank = forms.BooleanField(required=False)
    jokers = forms.BooleanField(required=False)
    all_six = forms.BooleanField(required=False)
    decider = forms.BooleanField(required=False)
    handicap = ForgivingChoiceField(
        choices=HANDICAPS,
        coerce=int,
        required=False,
        error_messages={"invalid_choice": format_lazy(_TOO_UNEVEN, count=MAX_HANDICAP)},
    )
    once = forms.BooleanField(required=False)
    """These terms are not to be remembered."""
    # The front page posts the handicap as these two fields, so that it needs no script.
    head_start = ForgivingChoiceField(
        choices=[(who, who) for who in HEAD_STARTS],
        required=False,
        error_messages={"invalid_choice": gettext_lazy("Choose who gets the head start.")},
    )
    head_start_cards = ForgivingChoiceField(
        choices=HANDICAPS[MAX_HANDICAP:],
        coerce=int,
        required=False,
        error_messages={"invalid_choice": format_lazy(_TOO_UNEVEN, count=MAX_HANDICAP)},
    )

    @property
    def options(self) -> Options:
        data = self.cleaned_data
        head_start = HEAD_STARTS.get(data["head_start"], 0) * (data["head_start_cards"] or 0)
        return Terms(
            rounds=data["rounds"] or STANDARD.rounds,
            handicap=head_start if data["handicap"] == "" else data["handicap"],
            **{name: data[name] for name in ("same_rank", "jokers", "all_six", "decider")},
        ).options

    @property
    def is_once(self) -> bool:
        return bool(self.cleaned_data["once"])

    def ignore_terms(self) -> None:
        """For a game whose terms come from elsewhere, so that the form's are not remembered."""
        self.cleaned_data["once"] = True

    @property
    def problem(self) -> str:
        return " ".join(str(errors[0]) for errors in self.errors.values())
