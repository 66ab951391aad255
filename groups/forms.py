import unicodedata
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from groups import roster
from groups.models import MAX_MEMBERS, Group, Season
from groups.models.groups import NAME_LENGTH
from groups.people import children
from groups.people.lists import name_list
from lobby.accounts.forms.fields import BAD_CHARACTER
from lobby.errors import RefusedError
from lobby.names.spelling import tidy

FIRST_YEAR, LAST_YEAR = 2000, 2200
_BAD_DAY = _("That is not a date. One looks like 2027-09-30.")
_TOO_MANY = format_lazy(
    _("That is too many names. A group takes {most} members, with its leaders."), most=MAX_MEMBERS
)


class TitleField(forms.CharField):
    """The name of a group or a season, which can be any line of text."""

    def __init__(self, label: Any, help_text: Any) -> None:
        too_long = format_lazy(_("A name can be up to {most} letters long."), most=NAME_LENGTH)
        super().__init__(
            label=label,
            help_text=help_text,
            max_length=NAME_LENGTH,
            widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
            error_messages={"required": _("Type a name."), "max_length": too_long},
        )

    def to_python(self, value: Any) -> str:
        name = tidy(value or "")
        if any(unicodedata.category(char) == "Cc" for char in name):
            raise ValidationError(BAD_CHARACTER["null_characters_not_allowed"])
        return name


class DayField(forms.DateField):
    def __init__(self, label: Any) -> None:
        super().__init__(
            label=label,
            widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            error_messages={"required": _BAD_DAY, "invalid": _BAD_DAY},
        )

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and not FIRST_YEAR <= value.year <= LAST_YEAR:
            raise ValidationError(_BAD_DAY)


class GroupForm(forms.Form):
    name = TitleField(_("The group’s name"), _("Such as “The Parkers” or “Class 4B”."))  # noqa: RUF001


class SeasonForm(forms.ModelForm[Season]):
    name = TitleField(_("The season’s name"), _("Such as “Spring term”."))  # noqa: RUF001
    first_day = DayField(_("First day"))
    last_day = DayField(_("Last day"))

    class Meta:
        model = Season
        fields = ["name", "first_day", "last_day"]

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")
        if first and last and last < first:
            self.add_error("last_day", _("The last day can't come before the first."))


class ChildrenForm(forms.Form):
    names = forms.CharField(
        label=_("First names"),
        help_text=_("One on each line, or paste them from a spreadsheet. Leave out last names."),
        strip=False,
        max_length=name_list.MAX_LENGTH,
        widget=forms.Textarea({"rows": 6, "dir": "auto", "spellcheck": "false"}),
        error_messages={
            **BAD_CHARACTER,
            "required": _("Type at least one name."),
            "max_length": _("That list is far too long. Paste only the column of first names."),
        },
    )

    def __init__(self, data: QueryDict | None, group: Group) -> None:
        super().__init__(data)
        self._group = group

    def clean_names(self) -> name_list.Reading:
        here = [each.name for each in roster.everyone(self._group) if each.member.in_care]
        try:
            reading = name_list.read(self.cleaned_data["names"], here)
            if not reading.names:
                raise RefusedError(self.fields["names"].error_messages["required"])
            if len(reading.names) >= MAX_MEMBERS:  # Before the slow check of each.
                raise RefusedError(_TOO_MANY)
            return reading._replace(names=[*map(children.checked, reading.names)])
        except RefusedError as refusal:
            raise ValidationError(refusal.args[0]) from None
