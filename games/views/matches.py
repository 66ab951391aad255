"""One match's page, and its rounds' replays."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any, TypeVar

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games.history import listing, opponents
from games.models import Match, Round
from games.replays import replays, sharing
from games.rules.log import BrokenLogError
from games.rules.pairs import BOTH, Pair, other
from realtime.access.privacy import is_private

T = TypeVar("T")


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
    can_share = _can_share(request, side)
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


def _side(request: HttpRequest, match_id: int) -> listing.Side | None:
    """The match, for its two players and for staff. For anyone else it does not exist."""
    matches = Match.objects.select_related("series__player_0", "series__player_1")
    match = matches.filter(pk=match_id).first()
    if match and (request.user.is_staff or match.series.seat_of(request.user.pk) is not None):
        return listing.side_of(match, request.user.pk)
    return None


def _own_side(request: HttpRequest, match_id: int) -> listing.Side | None:
    """The match, for those who may share it."""
    side = _side(request, match_id)
    return side if side and _can_share(request, side) else None


def _can_share(request: HttpRequest, side: listing.Side) -> bool:
    series = side.match.series
    return series.seat_of(request.user.pk) is not None and not series.has_sheltered_player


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
