from typing import Any

from django import forms


class ForgivingChoiceField(forms.TypedChoiceField):
    def to_python(self, value: Any) -> str:
        return str(value or "").strip().lower()


class HistoryFilter(forms.Form):
    opponent = forms.CharField(required=False)
    result = ForgivingChoiceField(
        required=False,
        choices=[
            ("", "Any result"),
            *((result, result.capitalize()) for result in ("won", "lost", "drawn", "unfinished")),
        ],
    )
    against = ForgivingChoiceField(
        required=False, choices=[("", "People and bots"), ("people", "People"), ("bots", "Bots")]
    )

    def __init__(self, data: Any, opponents: dict[str, int]) -> None:
        super().__init__(data, label_suffix="")
        self.opponents = sorted(opponents, key=str.casefold)
        self._ids = {name.casefold(): pk for name, pk in opponents.items()}
        self.fields["opponent"].widget.attrs.update(
            list="opponents", autocapitalize="none", autocomplete="off"
        )

    def clean_opponent(self) -> int | None:
        name = self.cleaned_data["opponent"]
        if name and name.casefold() not in self._ids:
            raise forms.ValidationError("You haven't played anyone of that name.")
        return self._ids.get(name.casefold())
