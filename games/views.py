from collections.abc import Callable
from http import HTTPStatus
from typing import Any, TypeVar, cast
from uuid import UUID

from django.contrib import messages
from django.contrib.auth import get_user_model
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games import exports, history, opponents, replays, sharing, summaries, time_trials, watching
from games.forms import HistoryFilter
from games.models import BOTS, LEVELS, Match, Round, Series
from games.rules.log import BrokenLogError
from games.rules.pairs import BOTH, Pair, other
from games.table.terms import Terms
from realtime.access.privacy import is_private

MATCHES_A_PAGE = 20
OPPONENTS_A_PAGE = 30

T = TypeVar("T")


@require_safe
@never_cache
def table(request: HttpRequest, table_id: UUID) -> HttpResponse:
    series = get_object_or_404(Series.objects.select_related("player_0", "player_1"), pk=table_id)
    if (seat := series.seat_of(request.user.pk)) is None:
        viewer = watching.Viewer.of(request.user.pk, request.COOKIES)
        # With a pass, it is a player who has come from the site's other address.
        if "pass" not in request.GET and watching.may_watch(series, viewer):
            return redirect("watch", series.pk)
        return render(request, "games/not_your_table.html", status=403)
    if series.closed_at and (last := series.matches.order_by("number").last()) and last.voided_at:
        return redirect(last)  # The table would announce its winner.
    context = {
        "series": series,
        "seat": seat,
        "names": series.names,
        "bot_level": series.bot_level,
        "socket_path": f"/ws/t/{series.pk}/",
        "options": series.terms,
        "terms": Terms.of(series.options),
        "levels": LEVELS if series.bot_level in dict(LEVELS) else None,
        "can_share": watching.can_share(series),
        "is_private": is_private(request),
        "exit_url": series.back_to or reverse("lobby"),
        "exit_label": _("Back to the room") if series.back_to else _("Back to the lobby"),
    }
    if series.solo:
        keeper = time_trials.keeper
        return render(request, keeper.template, context | keeper.context(series))
    return render(request, "games/table.html", context)


@require_safe
def match_history(request: HttpRequest) -> HttpResponse:
    if (user_id := request.user.pk) is None:
        return render(request, "games/history.html")
    totals = summaries.totals_of(user_id)
    met = get_user_model().objects.in_bulk(totals.met)
    names = {user.get_username(): pk for pk, user in met.items()}
    labels = {pk: str(user) for pk, user in met.items()}
    form = HistoryFilter(request.GET, names, labels, history.aliases_met(user_id))
    if not form.is_valid():
        return render(request, "games/history.html", {"form": form}, status=400)
    wanted = form.cleaned_data
    kind = {"result": wanted["result"], "against": wanted["against"]}
    matches: Any = history.Found(totals, opponent_id=wanted["opponent"], **kind)
    if form.chosen_aliases:
        found = history.search_aliases(user_id, form.chosen_aliases, **kind)
        matches = found.values_list("pk", flat=True)
    page = Paginator(matches, MATCHES_A_PAGE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "runs": history.runs(list(page), user_id)}
    level = wanted["against"] if wanted["against"] in dict(BOTS) else None
    if chosen := wanted["opponent"] or level:
        context["opponent"] = opponents.one_in(totals, chosen)
    return render(request, "games/history.html", context)


@require_safe
@login_required
def head_to_head(request: HttpRequest) -> HttpResponse:
    records = opponents.records(cast(int, request.user.pk))
    page = Paginator(list(records.items()), OPPONENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "opponents": opponents.named(page)}
    return render(request, "games/head_to_head.html", context)


@require_safe
def match_page(request: HttpRequest, match_id: int) -> HttpResponse:
    if (side := _side(request, match_id)) is None:
        return _no_match(request)
    rounds = [
        {
            "round": round_,
            "winner": side.match.names[round_.winner],
            "left": round_.result.left[other(round_.winner)],
            "races": (round_.races_won[side.seat], round_.races_won[other(side.seat)]),
            "hinted": [side.match.names[seat] for seat in BOTH if round_.hinted[seat]],
            "chart": _unless_broken(replays.cards_left_chart, round_, side.seat),
        }
        for round_ in side.match.rounds.all()
    ]
    series = side.match.series
    context = {
        "side": side,
        "own_name": side.match.names[side.seat],
        "onlooker": series.seat_of(request.user.pk) is None,
        "rounds": rounds,
        "opponent": opponents.in_match(side.match, request.user.pk),
        "rating": side.match.ratings.filter(player=request.user.pk).first(),
    }
    return render(request, "games/match.html", context)


@require_safe
def replay(request: HttpRequest, match_id: int, number: int) -> HttpResponse:
    # Only finished rounds are in SQL, so nothing here can show a round in play.
    if (side := _side(request, match_id)) is None:
        return _no_match(request)
    round_ = get_object_or_404(side.match.rounds, number=number)
    can_share = side.match.series.seat_of(request.user.pk) is not None
    return _replay(request, round_, side.seat, side.match.names, side=side, can_share=can_share)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def share_replay(request: HttpRequest, match_id: int, number: int) -> HttpResponse:
    if (side := _own_side(request, match_id)) is None:
        return _no_match(request)
    round_ = get_object_or_404(side.match.rounds.defer("log"), number=number)
    if request.method == "POST":
        sharing.share(round_, side.seat)
        return redirect("share_replay", match_id, number)
    links = {link.seat: link for link in sharing.working_links().filter(round=round_)}
    context = {
        "side": side,
        "round": round_,
        "link": links.get(side.seat),
        "opponent_shares": other(side.seat) in links,
        "is_private": is_private(request),
    }
    return render(request, "games/share_replay.html", context)


@require_POST
def stop_sharing(request: HttpRequest, match_id: int, number: int) -> HttpResponse:
    if (side := _own_side(request, match_id)) is None:
        return _no_match(request)
    sharing.stop(get_object_or_404(side.match.rounds.defer("log"), number=number))
    messages.success(request, _("This replay isn’t shared any more."))  # noqa: RUF001
    return redirect("share_replay", match_id, number)


@require_safe
@never_cache
def shared_replay(request: HttpRequest, token: str) -> HttpResponse:
    if (link := sharing.find(token)) is None:
        return render(request, "games/no_shared_replay.html", status=HTTPStatus.NOT_FOUND)
    match = link.round.match
    names = sharing.names_for(request, match.names, match.bot_level)
    response = _replay(request, link.round, link.seat, names)
    response["X-Robots-Tag"] = "noindex"
    return response


@require_safe
def export_json(request: HttpRequest) -> StreamingHttpResponse:
    user_id = request.user.pk
    matches = (history.as_data(match, user_id) for match in history.every_match(user_id))
    return exports.json_response(request, "speed-matches.json", "matches", matches)


@require_safe
def export_spreadsheet(request: HttpRequest, kind: str) -> StreamingHttpResponse:
    user_id = request.user.pk
    rows = (history.as_row(match, user_id) for match in history.every_match(user_id))
    return exports.SPREADSHEETS[kind](request, f"speed-matches.{kind}", history.CSV_HEADINGS, rows)


def _side(request: HttpRequest, match_id: int) -> history.Side | None:
    """The match, for its two players and for staff. For anyone else it does not exist."""
    matches = Match.objects.select_related("series__player_0", "series__player_1")
    match = matches.filter(pk=match_id).first()
    if match and (request.user.is_staff or match.series.seat_of(request.user.pk) is not None):
        return history.side_of(match, request.user.pk)
    return None


def _own_side(request: HttpRequest, match_id: int) -> history.Side | None:
    """The match, for its two players alone."""
    side = _side(request, match_id)
    return side if side and side.match.series.seat_of(request.user.pk) is not None else None


def _replay(
    request: HttpRequest, round_: Round, seat: int, names: Pair[str], **context: Any
) -> HttpResponse:
    """With no `side` in the context, the page leads nowhere in the players' history."""
    try:
        replay_data = replays.replay_data(round_, seat, names)
    except BrokenLogError:
        return render(request, "games/no_replay.html", context, status=HTTPStatus.CONFLICT)
    context |= {
        "round": round_,
        "own_name": names[seat],
        "other_name": names[other(seat)],
        "replay_data": replay_data,
    }
    return render(request, "games/replay.html", context)


def _unless_broken(read: Callable[[Round, int], T], round_: Round, seat: int) -> T | None:
    try:
        return read(round_, seat)
    except BrokenLogError:
        return None


def _no_match(request: HttpRequest) -> HttpResponse:
    return render(request, "games/no_match.html", status=404)
