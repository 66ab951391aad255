from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth import get_user_model
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from games.bidi import isolate
from games.models import LEVELS, Series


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
    opponent = forms.CharField(required=False, max_length=200, widget=LongSelect)
    result = ForgivingChoiceField(
        required=False,
        choices=[
            ("", "Any result"),
            *((result, result.capitalize()) for result in ("won", "lost", "drawn", "unfinished")),
        ],
    )
    against = ForgivingChoiceField(
        required=False,
        choices=[
            *(("", "People and bots"), ("people", "People"), ("bots", "Bots")),
            *((level, Series(bot_level=level).names[1]) for level, _ in LEVELS),
        ],
    )

    def __init__(
        self, data: QueryDict, opponents: dict[str, int], labels: Mapping[int, str] | None = None
    ) -> None:
        """`opponents` are ids by username. `labels` are the names that others see, by id."""
        self._query = data.copy()
        super().__init__(self._query, label_suffix="")
        self._names = {pk: name for name, pk in opponents.items()}
        shown = {name: (labels or self._names).get(pk, name) for name, pk in opponents.items()}
        in_order = sorted(shown, key=lambda name: shown[name].casefold())
        self.fields["opponent"].widget.choices = [
            ("", "Anyone"),
            *((name, isolate(shown[name])) for name in in_order),
        ]

    def clean_opponent(self) -> int | None:
        """A name in the address may be typed any way: the user model knows which are the same."""
        if not (typed := self.cleaned_data["opponent"]):
            return None
        users = get_user_model()
        try:
            user_id = users.objects.get_by_natural_key(typed).pk
            self._query["opponent"] = self._names[user_id]  # So that the list shows it as chosen.
        except (users.DoesNotExist, KeyError):
            raise forms.ValidationError("You haven't played anyone of that name.") from None
        return user_id
