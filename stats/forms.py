from datetime import date, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError

from games.days import today
from stats.days import EARLIEST, ONE_DAY, Scope, Span

MAX_AHEAD = timedelta(days=366)


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"})
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": "Enter a real date, as year-month-day."}

    def validate(self, value: date | None) -> None:
        if value and value < EARLIEST:
            raise ValidationError(f"Enter a date in {EARLIEST.year} or later.")
        if value and value > today() + MAX_AHEAD:
            raise ValidationError("That date is more than a year away.")


class RangeForm(forms.Form):
    start = DayField(label="From", required=False)
    end = DayField(label="To", required=False)
    simulated = forms.BooleanField(required=False)

    def clean(self) -> dict[str, Any]:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if start and end and start > end:
            raise ValidationError("The range ends before it starts. Swap the two dates.")
        if start and start > today():
            zone = settings.SPEED_TIME_ZONE
            raise ValidationError(f"The range starts in the future. Today is {today()} in {zone}.")
        return self.cleaned_data

    @property
    def scope(self) -> Scope:
        """An empty date leaves that end open."""
        start, end = self.cleaned_data["start"], self.cleaned_data["end"]
        span = Span(start or EARLIEST, min(end or today(), today()))
        return Scope(span, self.cleaned_data["simulated"])


def last_days(count: int) -> dict[str, str]:
    return {"start": str(today() - ONE_DAY * (count - 1)), "end": str(today())}


def presets() -> dict[str, dict[str, str]]:
    recent = {f"{count} days": last_days(count) for count in (7, 30, 90, 365)}
    return {"Today": last_days(1), **recent, "All time": {"start": "", "end": ""}}
