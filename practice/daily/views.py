from datetime import date
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import asdict

from games import days
from games.replays import replays
from games.rules.log import RoundLog
from games.rules.time_trial import FLIP_PENALTY_MS
from games.table.time_trial import MAX_PAUSE_COST_MS
from lobby.accounts import guests
from lobby.accounts.access import barriers
from lobby.codes.addresses import reachable_origin
from lobby.errors import RefusedError
from lobby.limits import Limit
from lobby.models import User
from practice.daily import deals, ghosts, results, runs, wording
from practice.models import DailyDeal, Run

RUNS = Limit("daily runs", most=60, minutes=10)


@require_safe
@never_cache
@ensure_csrf_cookie
def page(request: HttpRequest, day: date | None = None) -> HttpResponse:
    barriers.check_may_join(request)
    if day and day != days.today() and not DailyDeal.objects.filter(day=day).exists():
        raise Http404
    return _page(request, day or days.today())


@require_POST
def play(request: HttpRequest) -> HttpResponse:
    player = guests.player_for(request)
    RUNS.spend(player.pk)
    if request.POST.get("day", "") not in ("", str(days.today())):
        return _after_midnight(request, player)
    try:
        ghost = ghosts.find(player, request.POST.get("ghost", ""))
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return _page(request, days.today(), HTTPStatus.BAD_REQUEST)
    return redirect("table", runs.start(player, ghost).series_id)


@require_safe
@never_cache
def as_json(request: HttpRequest) -> JsonResponse:
    own = results.own(request.user.pk, day := days.today())
    first, best = own.filter(counts=True).first(), results.best(own)
    return JsonResponse({"day": day, "first_ms": first and first.ms, "best_ms": best and best.ms})


@require_safe
@never_cache
def result_extras(request: HttpRequest, table_id: UUID) -> HttpResponse:
    """Answers 202 until the result has been saved."""
    run = _own_run(request, series=table_id)
    context: dict[str, Any] = {"run": run, "is_today": run.deal.day == days.today()}
    if run.ms is not None:
        context |= {"best": results.new_best(run), "standing": results.standing(run)}
        context["deal"] = deals.with_par(run.deal)
    elif run.ended_at:
        context["has_first_left"] = not deals.may_see_par(run.deal, run.player_id)
    status = HTTPStatus.OK if run.ended_at else HTTPStatus.ACCEPTED
    return render(request, "practice/daily/after_run.html", context, status=status)


@require_safe
def replay(request: HttpRequest, run_id: int) -> HttpResponse:
    run = _own_run(request, pk=run_id, ms__isnull=False)
    ending = _("Cleared in %(time)s.") % {"time": wording.time(run.ms or 0)}
    return _replay(request, run.deal, run.read_log(), str(run.player), ending)


@require_safe
@never_cache
def par(request: HttpRequest, day: date) -> HttpResponse:
    deal = get_object_or_404(DailyDeal, day=day)
    if not deals.may_see_par(deal, request.user.pk):
        messages.info(request, _("The par shows the cards, so it comes after your first attempt."))
        return redirect("daily")
    deal = deals.with_par(deal)
    # Translators: The fewest flips possible, as in golf. It is also used as a player's name is.
    name = _("Par") if deal.par_is_proven else _("Best found")
    ending = f"{name}: {wording.flips(deal.par or 0)}"
    return _replay(request, deal, deal.read_par_log(), name, ending)


def _after_midnight(request: HttpRequest, player: User) -> HttpResponse:
    """A button that promised practice must not start the next day's first attempt."""
    if going := runs.under_way(player.pk):
        return redirect("table", going.series_id)
    messages.info(request, _("It is a new day, with a new deal."))
    return redirect("daily")


def _page(request: HttpRequest, day: date, status: int = HTTPStatus.OK) -> HttpResponse:
    user_id = request.user.pk
    context: dict[str, Any] = {
        "day": day,
        "is_today": day == days.today(),
        "zone": settings.SPEED_TIME_ZONE.replace("_", " "),
        "penalty_s": FLIP_PENALTY_MS // 1000,
        "pause_s": MAX_PAUSE_COST_MS // 1000,
    }
    if user_id:
        context |= _own_day(request, user_id, day)
    return render(request, "practice/daily/page.html", context, status=status)


def _own_day(request: HttpRequest, user_id: int, day: date) -> dict[str, Any]:
    own = results.own(user_id, day)
    first, best = own.first_attempts().first(), results.best(own)
    going = runs.under_way(user_id)
    context: dict[str, Any] = {
        "going": going,
        "can_race": day == days.today() and (going is None or going.deal.day == day),
        "first": first,
        "best": best,
        "streak": results.streak(user_id, days.today()),
        "board": results.board(user_id, day),
        "recent": results.recent(user_id, day),
    }
    if first:
        context |= {"deal": deals.with_par(first.deal), "standing": results.standing(first)}
    if shared := first if first and first.ms is not None else best:
        link = reachable_origin(request) + reverse("daily")
        context["line"] = wording.line_to_share(shared, results.streak(user_id, day), link)
    return context


def _own_run(request: HttpRequest, **which: object) -> Run:
    if request.user.pk is None:
        raise Http404
    return get_object_or_404(Run, player=request.user.pk, **which)


def _replay(
    request: HttpRequest, deal: DailyDeal, log: RoundLog, name: str, ending: str
) -> HttpResponse:
    duration = log.entries[-1].at
    scores = {"score": (0, 0), "series": (0, 0)}
    table = {"phase": "playing", "seat": 0, "match": 1, "round": 1, "rules": asdict(log.rules)}
    replay_data = {
        "duration": duration,
        "ending": ending,
        "afterwards": scores,
        "table": table | scores,
        "frames": replays.frames(log, duration, (name, "")),
    }
    context = {"deal": deal, "own_name": name, "replay_data": replay_data}
    return render(request, "practice/daily/replay.html", context)
