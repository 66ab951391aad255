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

from games import wording
from games.history.charts import Chart
from games.history.opponents import HeadToHead
from games.names import BOT_NAMES, LEVEL_NAMES, TWIN, TWIN_NAME
from games.rules.ruleset import LENGTHS, STANDARD
from games.rules.score import MAX_HANDICAP
from games.table.terms import Level, Terms

USUAL_HEAD_START = 5

register = template.Library()


@register.inclusion_tag("games/chart.html")
def chart(described: Chart) -> dict[str, Any]:
    """The page must also include "games/chart_scripts.html"."""
    return {"title": described.title, "data": msgspec.to_builtins(described)}


@register.inclusion_tag("games/terms_fields.html")
def terms_fields(terms: Terms, form_id: str) -> dict[str, Any]:
    """The reader has seat 0."""
    return {
        "terms": terms,
        "form_id": form_id,
        "lengths": [(rounds, wording.length(rounds)) for rounds in LENGTHS],
        "head_start_cards": abs(terms.handicap) or USUAL_HEAD_START,
        "max_handicap": MAX_HANDICAP,
    }


@register.filter
def terms_line(terms: Terms) -> list[str]:
    """With the match's length even when that is the usual one."""
    usual = [wording.length(terms.rounds)] if terms.rounds == STANDARD.rounds else []
    return [*usual, *wording.from_seat(terms.options)]


@register.filter
def bot_name(level: str) -> str:
    return str(BOT_NAMES[Level(level)])


@register.filter
def local_time(moment: datetime) -> str:
    """In UTC, until `games/js/pages/local-time.js` rewrites it in the reader's zone."""
    # Translators: Django's date format: j is the day, M the month, Y the year and H:i the time.
    # Keep those letters, and change only their order and the punctuation.
    shown = format_date(moment, pgettext("date format", "j M Y, H:i"))
    in_utc = _("%(time)s UTC") % {"time": shown}
    return format_html('<time datetime="{}">{}</time>', format_date(moment, "c"), in_utc)


@register.filter
def local_date(moment: datetime) -> str:
    """As `local_time`, for the day alone."""
    # Translators: Django's date format: j is the day, M the month and Y the year.
    shown = format_date(moment, pgettext("date format", "j M Y"))
    return format_html('<time datetime="{}" data-day>{}</time>', format_date(moment, "c"), shown)


@register.filter
def level_name(level: str) -> str:
    return str(TWIN_NAME if level == TWIN else LEVEL_NAMES[Level(level)])


@register.filter
def head_start(cards: int, opponent: str) -> str:
    """For a reader who takes `cards` more."""
    return wording.handicap_from_seat(cards, 0, opponent)


@register.filter
def record_words(record: HeadToHead) -> str:
    if record.drawn:
        # Translators: Your tally against one player. Word it so that any number fits, 1 too.
        return _("Won %(won)s, lost %(lost)s, drew %(drawn)s") % record._asdict()
    # Translators: Your tally against one player. Word it so that any number fits, 1 too.
    return _("Won %(won)s, lost %(lost)s") % record._asdict()


@register.filter
def minutes(ms: int) -> str:
    return "{}:{:02}".format(*divmod((ms + 500) // 1000, 60))


@register.filter
def seconds(ms: float) -> str:
    return wording.seconds(number_format(Decimal(f"{abs(ms) / 1000:.2f}")))
