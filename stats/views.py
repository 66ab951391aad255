from collections.abc import Callable, Mapping, Sequence
from functools import partial
from http import HTTPStatus
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from games.days import today
from games.history.exports import SPREADSHEETS
from lobby.models import User
from realtime.db.plans import planned_for_reports
from realtime.db.query_timeout import long_queries
from stats import forms
from stats.lists import Links
from stats.models import Bucket, Day, Player
from stats.pages import fairness, health, player, player_actions, players, series
from stats.pages.overview import Overview
from stats.pages.panels import Panel, Sheet
from stats.summaries import day_cache
from stats.summaries.fingerprints import BUSY

TABS = {
    "stats": "Overview",
    "stats_players": "Players",
    "stats_series": "Series",
    "stats_fairness": "Fairness",
    "stats_health": "Health",
}
COUNT_FOR_S = 20
"""Less than a proxy waits for a page."""


class Page(NamedTuple):
    template: str
    context: dict[str, Any]
    sheets: Mapping[str, Callable[[], Sheet]]
    """Its downloads, by name."""


def for_staff(view: Callable[..., Any]) -> Callable[..., Any]:
    may_view = permission_required("games.view_match", raise_exception=True)
    return admin.site.admin_view(require_safe(may_view(view)))


@for_staff
def overview_page(request: HttpRequest) -> HttpResponseBase:
    def page(links: Links) -> Page:
        overview = Overview(links)
        sheets = {"totals": overview.totals_sheet, "days": overview.days_sheet}
        return Page("overview", {"overview": overview}, sheets)

    return _for_range(request, "Overview", page, usual_days=7)


@for_staff
def players_page(request: HttpRequest) -> HttpResponseBase:
    return _for_range(request, "Players", lambda links: _of(players.panels(links)), usual_days=90)


@for_staff
def series_page(request: HttpRequest) -> HttpResponseBase:
    return _for_range(request, "Series", lambda links: _of(series.panels(links)), usual_days=30)


@for_staff
def fairness_page(request: HttpRequest) -> HttpResponseBase:
    return _for_range(request, "Fairness", lambda links: _of(fairness.panels(links)), usual_days=30)


@for_staff
def health_page(request: HttpRequest) -> HttpResponseBase:
    links = Links(request)
    lines, live = health.lines(links), _of([health.right_now(links)])
    context = {"lines": lines, "is_well": not any(line.finding.is_bad for line in lines)}
    sheets: dict[str, Callable[[], Sheet]] = {
        "findings": partial(health.sheet, lines),
        **live.sheets,
    }
    return _answer(request, "Health", Page("health", live.context | context, sheets))


@admin.site.admin_view
@require_http_methods(["GET", "HEAD", "POST"])
def player_page(request: HttpRequest, user_id: int) -> HttpResponseBase:
    links = Links(request)
    if not links.may_see(User):
        raise PermissionDenied
    user = get_object_or_404(User, pk=user_id)
    if request.method == "POST":
        return player_actions.take(request, user) or redirect(request.path)
    page = _of(player.panels(user, links))
    context = {"player": user, "standing": player.standing(user)}
    context |= {"actions": player_actions.offered(request, user)}
    return _answer(request, str(user), Page("player", page.context | context, page.sheets))


def _of(panels: Sequence[Panel]) -> Page:
    return Page("panels", {"panels": panels}, {panel.name: panel.sheet for panel in panels})


def _for_range(
    request: HttpRequest, title: str, make: Callable[[Links], Page], usual_days: int
) -> HttpResponseBase:
    if days_left := day_cache.refresh(COUNT_FOR_S):
        context = _context(request, title) | {"days_left": days_left}
        response = render(request, "stats/counting.html", context, status=HTTPStatus.ACCEPTED)
        response["Refresh"] = "1"
        return response
    asked, has_simulated = request.GET.dict(), Player.objects.filter(simulated=True).exists()
    if not asked.keys() & {"start", "end"}:
        asked |= forms.last_days(usual_days)
    if has_simulated and not Bucket.objects.filter(simulated=False).exists():
        asked.setdefault("simulated", "on")  # There is nothing else to show.
    form = forms.RangeForm(asked)
    ranged = {"form": form, "presets": forms.presets(), "has_simulated": has_simulated}
    if not form.is_valid():
        context = _context(request, title) | ranged
        return render(request, "stats/base.html", context, status=HTTPStatus.BAD_REQUEST)
    with long_queries(), planned_for_reports():
        page = make(Links(request, form.scope))
    ranged |= {"scope": form.scope, "has_today": form.scope.span.last == today()}
    ranged |= {"is_busy": Day.objects.filter(fingerprint__startswith=BUSY).exists()}
    return _answer(request, title, page._replace(context=page.context | ranged))


def _answer(request: HttpRequest, title: str, page: Page) -> HttpResponseBase:
    if (wanted := request.GET.get("download")) is None:
        return render(
            request, f"stats/{page.template}.html", _context(request, title) | page.context
        )
    name, _, kind = wanted.strip().lower().partition(".")
    if name not in page.sheets or kind not in SPREADSHEETS:
        raise Http404
    return SPREADSHEETS[kind](request, f"speed-{name}.{kind}", *page.sheets[name]())


def _context(request: HttpRequest, title: str) -> dict[str, Any]:
    return admin.site.each_context(request) | {
        "title": title,
        "tabs": TABS,
        "time_zone": settings.SPEED_TIME_ZONE,
    }
