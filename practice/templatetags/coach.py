"""The coach's parts of other apps' pages."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from games.history.charts import Chart
from games.models import Match, Round
from games.rules.log import BrokenLogError
from games.rules.screens import as_seen_by
from games.templatetags.games import seconds
from practice.coach import bests, round_records, wording
from practice.coach.report import MIN_CARDS, Report, reflexes, report
from practice.coach.tips import Tip, tips

register = template.Library()


@register.filter
def best_time(ms: int) -> str:
    """To a hundredth, so that a new best looks like one."""
    minutes, hundredths = divmod(round(ms / 10), 6_000)
    if not minutes:
        return seconds(ms)
    return f"{minutes}:{number_format(Decimal(hundredths) / 100, decimal_pos=2):0>5}"


@register.inclusion_tag("practice/coach/tips.html", takes_context=True)
def match_tips(context: Context, match: Match, seat: int) -> dict[str, Any]:
    """Nothing while the match is in play."""
    if not match.ending:
        return {}
    return {
        "bests": bests.set_in(match, seat, context["user"].pk),
        "tips": [
            {
                "round": tip.round,
                "words": wording.tip(tip),
                "url": reverse(
                    "replay", args=[match.pk, tip.round], query={"at": tip.at, "tip": tip.kind}
                ),
            }
            for tip in _tips(match, seat)
        ],
    }


@register.inclusion_tag("practice/coach/replay_tip.html", takes_context=True)
def replay_tip(context: Context, round_: Round) -> dict[str, Any]:
    """The tip that the link names, for the player whom it is about."""
    kind, match = context["request"].GET.get("tip"), round_.match
    if not kind or not match.ending or (seat := match.series.seat_of(context["user"].pk)) is None:
        return {}
    for tip in _tips(match, seat):
        if (tip.kind, tip.round) == (kind, round_.number):
            return {
                "tip": {"at": tip.at, "caption": wording.tip(tip), "marked": [*tip.cards, tip.on]}
            }
    return {}


@register.simple_tag(takes_context=True)
def coach_link(context: Context, match: Match) -> dict[str, Any]:
    """For the result sheet, which has room for one link: a new best, or else the tips."""
    user_id = context["user"].pk
    if (seat := match.series.seat_of(user_id)) is None:
        return {}
    new_bests = bests.set_in(match, seat, user_id)
    return {
        "url": f"{match.get_absolute_url()}#coach",
        "best": new_bests[0] if new_bests else None,
        "tips": 0 if new_bests else len(_tips(match, seat)),
    }


@register.inclusion_tag("practice/coach/report.html", takes_context=True)
def coach_report(context: Context) -> dict[str, Any]:
    user_id = context["user"].pk
    timings = round_records.latest_timings(user_id)
    shown = {"bests": bests.of(user_id), "cards": len(timings), "cards_needed": MIN_CARDS}
    if (found := report(timings)) is None:
        return shown
    return shown | {
        "report": found,
        "finding": wording.finding(found.finding),
        "trend": wording.trend(found.change),
        "rank_chart": _rank_chart(found),
        "has_twin": reflexes(timings) is not None,
    }


@register.inclusion_tag("practice/coach/twin.html", takes_context=True)
def twin_offer(context: Context) -> dict[str, Any]:
    """Nothing for a visitor, or until there is enough play."""
    user_id = context["user"].pk
    return {"has_twin": user_id and reflexes(round_records.latest_timings(user_id)) is not None}


def _tips(match: Match, seat: int) -> list[Tip]:
    rounds = {}
    for round_ in match.rounds.all():
        with suppress(BrokenLogError):
            rounds[round_.number] = as_seen_by(round_.read_log(), seat)
    return tips(rounds)


def _rank_chart(found: Report) -> Chart:
    times = [None if ms is None else round(ms / 1000, 2) for ms in found.by_rank.values()]
    labels = [wording.rank_label(rank) for rank in found.by_rank]
    return Chart(
        _("Time for each card"), "bar", {_("Seconds"): times}, labels, y_title=_("Seconds")
    )
