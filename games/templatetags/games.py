from datetime import datetime
from decimal import Decimal
from typing import Any

import msgspec
from django import template
from django.utils.dateformat import format as format_date
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.charts import Chart
from games.names import LEVEL_NAMES
from games.table.state import Level

register = template.Library()


@register.inclusion_tag("games/chart.html")
def chart(described: Chart) -> dict[str, Any]:
    """The page must also include "games/chart_scripts.html"."""
    return {"title": described.title, "data": msgspec.to_builtins(described)}


@register.filter
def local_time(moment: datetime) -> str:
    """In UTC, until `games/js/pages/local-time.js` rewrites it in the reader's zone."""
    # Translators: Django's date format: j is the day, M the month, Y the year and H:i the time.
    # Keep those letters, and change only their order and the punctuation.
    shown = format_date(moment, pgettext("date format", "j M Y, H:i"))
    in_utc = _("%(time)s UTC") % {"time": shown}
    return format_html('<time datetime="{}">{}</time>', format_date(moment, "c"), in_utc)


@register.filter
def level_name(level: str) -> str:
    return str(LEVEL_NAMES[Level(level)])


@register.filter
def minutes(ms: int) -> str:
    return "{}:{:02}".format(*divmod((ms + 500) // 1000, 60))


@register.filter
def seconds(ms: float) -> str:
    number = number_format(Decimal(f"{abs(ms) / 1000:.2f}"))
    return (_("%(seconds)s s") % {"seconds": number}).replace(" ", "\N{NO-BREAK SPACE}")
