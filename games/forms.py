from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.contrib.auth import get_user_model
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.bidi import isolate
from games.names import BOT_NAMES, FORMER, FORMER_PLAYER, TWIN, TWIN_NAME

NOT_PLAYED = _("You haven't played anyone of that name.")
SHARED_NAME = _("More than one player has that name. Choose one from the list.")
NOT_A_CHOICE = _("Select a valid choice. %(value)s is not one of the available choices.")


class ForgivingChoiceField(forms.TypedChoiceField):
    def to_python(self, value: Any) -> str:
        return str(value or "").strip().lower()


class LongSelect(forms.Select):
    """Django renders two templates for each option, which is slow for hundreds of names."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        choices: Any = self.choices
        options = format_html_join(
            "",
            '<option value="{}" translate="{}"{}>{}</option>',
            (
                (key, "no" if key else "yes", " selected" if key == value else "", label)
                for key, label in choices
            ),
        )
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)


class HistoryFilter(forms.Form):
    opponent = forms.CharField(
        label=_("Opponent"),
        required=False,
        max_length=200,
        widget=LongSelect,
        error_messages={"max_length": NOT_PLAYED, "null_characters_not_allowed": NOT_PLAYED},
    )
    result = ForgivingChoiceField(
        label=_("Result"),
        required=False,
        choices=[
            ("", _("Any result")),
            ("won", pgettext_lazy("matches to show", "Won")),
            ("lost", pgettext_lazy("matches to show", "Lost")),
            ("drawn", pgettext_lazy("matches to show", "Drawn")),
            ("unfinished", pgettext_lazy("matches to show", "Unfinished")),
        ],
        error_messages={"invalid_choice": NOT_A_CHOICE},
    )
    against = ForgivingChoiceField(
        label=pgettext_lazy("people or bots", "Against"),
        required=False,
        choices=[
            ("", _("People and bots")),
            ("people", _("People")),
            ("bots", _("Bots")),
            *((level.value, name) for level, name in BOT_NAMES.items()),
            (TWIN, TWIN_NAME),
        ],
        error_messages={"invalid_choice": NOT_A_CHOICE},
    )

    def __init__(
        self,
        data: QueryDict,
        opponents: dict[str, int],
        labels: Mapping[int, str],
        aliases: Iterable[str],
    ) -> None:
        """`opponents` are ids by username. `labels` are the names that others see, by id.

        `aliases` are searched only if the typed name is no opponent's.
        """
        self._aliases = aliases
        self.chosen_aliases: list[str] = []
        self._query = data.copy()
        super().__init__(self._query, label_suffix="")
        self._names = {pk: name for name, pk in opponents.items()}
        self._labels = labels
        uses = Counter(self._labels.values())
        shown = {
            name: label if uses[label] == 1 or label == name else f"{label} ({name})"
            for name, pk in opponents.items()
            if (label := self._labels[pk])
        }
        in_order = sorted(shown, key=lambda name: shown[name].casefold())
        self.fields["opponent"].widget.choices = [
            ("", pgettext_lazy("any opponent", "Anyone")),
            *((name, isolate(shown[name])) for name in in_order),
        ]

    def clean_opponent(self) -> int | None:
        """A name in the address may be typed any way: the user model knows which are the same."""
        if not (typed := self.cleaned_data["opponent"]):
            return None
        if typed == FORMER_PLAYER:
            self.fields["opponent"].widget.choices += [(typed, _(FORMER_PLAYER))]
            return FORMER
        users = get_user_model().objects
        found = users.called(typed, self._names) or users.called(typed, self._labels)
        if not found and (aliases := dict(enumerate(self._aliases))):
            self.chosen_aliases = [aliases[each] for each in users.called(typed, aliases)]
        if self.chosen_aliases:
            self.fields["opponent"].widget.choices += [(typed, isolate(self.chosen_aliases[0]))]
            return None
        if len(found) != 1:
            raise forms.ValidationError(SHARED_NAME if found else NOT_PLAYED)
        self._query["opponent"] = self._names[found[0]]  # So that the list shows it as chosen.
        return found[0]
