"""What a table's cell can hold. Each shows as HTML, and gives its numbers for a download."""

from dataclasses import dataclass
from datetime import date, datetime
from math import ceil, sqrt
from typing import TypeAlias

from django.utils.dateformat import format as format_date
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import localtime

from games.bidi import untranslated
from stats.days import shown

NOTHING = "\N{EN DASH}"
Z_95 = 1.96
SHADES = 5


def linked(text: object, url: str) -> SafeString:
    return format_html('<a href="{}">{}</a>', url, text) if url else format_html("{}", text)


def small(text: object) -> SafeString:
    return format_html("<small>{}</small>", text)


@dataclass(frozen=True)
class Value:
    value: str | float | date | None
    url: str = ""
    note: str = ""
    unit: str = ""

    @property
    def text(self) -> str:
        match self.value:
            case None:
                return NOTHING
            case datetime():
                return format_date(localtime(self.value), "j M Y, H:i")
            case date():
                return shown(self.value)
            case float():
                return f"{self.value:,.1f}{self.unit}"
            case int():
                return f"{self.value:,}{self.unit}"
        return self.value

    @property
    def html(self) -> SafeString:
        # There is no list of nothing.
        return linked(self.text, self.url if self.value else "") + self._note

    @property
    def number(self) -> object:
        return round(self.value, 2) if isinstance(self.value, float) else self.value

    @property
    def numbers(self) -> dict[str, object]:
        """By what to add to the column's heading."""
        return {"": self.number}

    @property
    def _note(self) -> SafeString:
        return small(self.note) if self.note else SafeString()


class Name(Value):
    """One that somebody typed."""

    @property
    def html(self) -> SafeString:
        return linked(untranslated(self.value), self.url) + self._note


@dataclass(frozen=True)
class Share:
    part: Value
    whole: Value
    with_interval: bool = False

    @property
    def percent(self) -> float | None:
        part, whole = self._counts
        return 100 * part / whole if whole else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, in per cent."""
        part, whole = self._counts
        middle = part + Z_95**2 / 2
        spread = Z_95 * sqrt(part * (whole - part) / whole + Z_95**2 / 4)
        scale = 100 / (whole + Z_95**2)
        return max(0, (middle - spread) * scale), (middle + spread) * scale

    @property
    def html(self) -> SafeString:
        html = Value(self.percent, unit="%").html
        html += small(format_html("{} of {}", self.part.html, self.whole.html))
        if self.with_interval and self.whole.value:
            html += small("{:.0f}% to {:.0f}%".format(*self.interval))
        return html

    @property
    def numbers(self) -> dict[str, object]:
        return {"": self.part.value, ", out of": self.whole.value}

    @property
    def _counts(self) -> tuple[int, int]:
        part, whole = self.part.value, self.whole.value
        assert isinstance(part, int)
        assert isinstance(whole, int)
        return part, whole


@dataclass(frozen=True)
class Shaded:
    """So many people, darker as they near `whole`."""

    count: int
    whole: int
    url: str
    is_over: bool = True
    gone: int = 0
    """Those of `count` who have been cleared away, and so are in no list."""

    @property
    def html(self) -> SafeString:
        if not self.whole:
            return escape(NOTHING)
        listed = Value(self.count - self.gone, self.url).html
        if self.gone:
            listed = format_html("{} + {} gone", listed, f"{self.gone:,}")
        return format_html(
            '<span class="shaded{}" data-shade="{}">{}<i>%</i><small>{}{}</small></span>',
            "" if self.is_over else " not-over",
            ceil(SHADES * self.count / self.whole),
            f"{100 * self.count / self.whole:.0f}",
            listed,
            "" if self.is_over else "*",
        )

    @property
    def numbers(self) -> dict[str, object]:
        return {"": self.count}


@dataclass(frozen=True)
class Several:
    """Links side by side."""

    urls: dict[str, str]

    @property
    def html(self) -> SafeString:
        links = " ".join(linked(text, url) for text, url in self.urls.items())
        return format_html('<span class="several">{}</span>', mark_safe(links))

    @property
    def numbers(self) -> dict[str, object]:
        return {}


Cell: TypeAlias = Value | Share | Shaded | Several
