from decimal import Decimal

from django.utils.formats import date_format, number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.wording import seconds
from practice.models import Run


def time(ms: int) -> str:
    """To a tenth, rounded down as the table's clock is."""
    return seconds(number_format(Decimal(ms // 100) / 10, decimal_pos=1))


def flips(count: int) -> str:
    return ngettext("%(count)s flip", "%(count)s flips", count) % {"count": count}


def line_to_share(run: Run, streak: int, link: str) -> str:
    """For a finished run. It gives away no card."""
    day = date_format(run.deal.day, "MONTH_DAY_FORMAT")
    parts = [
        _("Speed daily deal, %(day)s") % {"day": day},
        time(run.ms or 0),
        flips(run.flips or 0),
    ]
    if not run.counts:
        parts.append(_("Practice"))
    if run.hinted:
        parts.append(_("With hints"))
    if streak > 1:
        sentence = ngettext("%(count)s day in a row", "%(count)s days in a row", streak)
        parts.append(sentence % {"count": streak})
    return f"{' · '.join(parts)} {link}"
