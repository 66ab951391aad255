from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games import exports, history, replays
from games.forms import HistoryFilter
from games.models import Match, Round, Series
from games.rules.log import BrokenLogError
from games.rules.pairs import other

MATCHES_A_PAGE = 20

T = TypeVar("T")


@require_safe
@never_cache
def table(request: HttpRequest, table_id: UUID) -> HttpResponse:
    series = get_object_or_404(Series.objects.select_related("player_0", "player_1"), pk=table_id)
    if (seat := series.seat_of(request.user.pk)) is None:
        return render(request, "games/not_your_table.html", status=403)
    context = {
        "series": series,
        "seat": seat,
        "names": series.names,
        "bot_level": series.bot_level,
        "socket_path": f"/ws/t/{series.pk}/",
        "options": series.terms,
    }
    return render(request, "games/table.html", context)


@require_safe
def match_history(request: HttpRequest) -> HttpResponse:
    if (user_id := request.user.pk) is None:
        return render(request, "games/history.html")
    form = HistoryFilter(request.GET, history.opponents(user_id))
    if not form.is_valid():
        return render(request, "games/history.html", {"form": form}, status=400)
    wanted = form.cleaned_data
    matches = history.search(
        user_id, opponent_id=wanted["opponent"], result=wanted["result"], against=wanted["against"]
    )
    pages = Paginator(matches.values_list("pk", flat=True), MATCHES_A_PAGE)
    page = pages.get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "runs": history.runs(list(page), user_id)}
    return render(request, "games/history.html", context)


@require_safe
def match_page(request: HttpRequest, match_id: int) -> HttpResponse:
    if (side := _side(request, match_id)) is None:
        return _no_match(request)
    rounds = [
        {
            "round": round_,
            "winner": side.match.series.names[round_.winner],
            "left": round_.result.left[other(round_.winner)],
            "races": (round_.races_won[side.seat], round_.races_won[other(side.seat)]),
            "chart": _unless_broken(replays.cards_left_chart, round_, side.seat),
        }
        for round_ in side.match.rounds.all()
    ]
    series = side.match.series
    context = {
        "side": side,
        "own_name": series.names[side.seat],
        "onlooker": series.seat_of(request.user.pk) is None,
        "rounds": rounds,
        "rating": side.match.ratings.filter(player=request.user.pk).first(),
    }
    return render(request, "games/match.html", context)


@require_safe
def replay(request: HttpRequest, match_id: int, number: int) -> HttpResponse:
    # Only finished rounds are in SQL, so nothing here can show a round in play.
    if (side := _side(request, match_id)) is None:
        return _no_match(request)
    round_ = get_object_or_404(side.match.rounds, number=number)
    if (replay_data := _unless_broken(replays.replay_data, round_, side.seat)) is None:
        return render(request, "games/no_replay.html", {"side": side}, status=HTTPStatus.CONFLICT)
    context = {
        "side": side,
        "round": round_,
        "own_name": side.match.series.names[side.seat],
        "replay_data": replay_data,
    }
    return render(request, "games/replay.html", context)


@require_safe
def export_json(request: HttpRequest) -> StreamingHttpResponse:
    user_id = request.user.pk
    matches = (history.as_data(match, user_id) for match in history.every_match(user_id))
    return exports.json_response(request, "speed-matches.json", "matches", matches)


@require_safe
def export_csv(request: HttpRequest) -> StreamingHttpResponse:
    user_id = request.user.pk
    rows = (history.as_row(match, user_id) for match in history.every_match(user_id))
    return exports.csv_response(request, "speed-matches.csv", history.CSV_HEADINGS, rows)


def _side(request: HttpRequest, match_id: int) -> history.Side | None:
    """The match, for its two players and for staff. For anyone else it does not exist."""
    matches = Match.objects.select_related("series__player_0", "series__player_1")
    match = matches.filter(pk=match_id).first()
    if match and (request.user.is_staff or match.series.seat_of(request.user.pk) is not None):
        return history.side_of(match, request.user.pk)
    return None


def _unless_broken(read: Callable[[Round, int], T], round_: Round, seat: int) -> T | None:
    try:
        return read(round_, seat)
    except BrokenLogError:
        return None


def _no_match(request: HttpRequest) -> HttpResponse:
    return render(request, "games/no_match.html", status=404)
