from datetime import datetime
from typing import Any

import msgspec
from django import template
from django.utils.dateformat import format as format_date
from django.utils.html import format_html

from games.charts import Chart

register = template.Library()


@register.inclusion_tag("games/chart.html")
def chart(described: Chart) -> dict[str, Any]:
    """The page must also include "games/chart_scripts.html"."""
    return {"title": described.title, "data": msgspec.to_builtins(described)}


@register.filter
def local_time(moment: datetime) -> str:
    """In UTC, until `games/js/pages/local-time.js` rewrites it in the reader's zone."""
    shown = format_date(moment, "j M Y, H:i")
    return format_html('<time datetime="{}">{} UTC</time>', format_date(moment, "c"), shown)


@register.filter
def minutes(ms: int) -> str:
    return "{}:{:02}".format(*divmod((ms + 500) // 1000, 60))


@register.filter
def seconds(ms: float) -> str:
    return f"{abs(ms) / 1000:.2f}\N{NO-BREAK SPACE}s"
