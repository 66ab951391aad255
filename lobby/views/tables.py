"""The parts of a table's page that the lobby supplies."""

import re
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.models import Series
from games.table.results import ClosedBy
from lobby.invites import waiting_room
from lobby.models import User
from lobby.moderation.known_players import opponent_at
from lobby.views import after_match


@require_safe
@never_cache
def result_extras(request: HttpRequest, table_id: UUID) -> HttpResponse:
    """Answers 202, without the match's figures, while its result has yet to reach SQL."""
    user, number = request.user, request.GET.get("match", "")
    if not isinstance(user, User) or not re.fullmatch("[0-9]{1,9}", number):
        raise Http404
    series = get_object_or_404(Series.objects.played_by(user.pk), pk=table_id)
    context: dict[str, Any] = {"series": series}
    if not user.is_guest and (known := opponent_at(series, user)) and known.can_be_a_friend:
        context["opponent"] = known.player
        context["friend_state"] = after_match.friend_state(series, user, known.player)
    if match := series.matches.filter(number=number).exclude(ending="").first():
        context["rating"] = after_match.rating_change(match, user)
        context["last_round"] = match.rounds.defer("log").last()
        context["next_level"] = after_match.next_level(match)
        context["even_up"] = after_match.even_up_offer(match, user)
        context["options"] = match.options
        context["settled"] = drawn.options if (drawn := match.settles) else None
        context["rivalry"] = after_match.rival(match, user)
    status = HTTPStatus.OK if match or series.closed_at else HTTPStatus.ACCEPTED
    return render(request, "lobby/after_match.html", context, status=status)


@require_safe
@never_cache
def whereabouts(request: HttpRequest, table_id: UUID) -> HttpResponse:
    """Where the other player is, before the first deal. A table that idled out leads to its invite.

    With `closed`, answers 202 while the closing has yet to reach SQL.
    """
    user = request.user
    if not isinstance(user, User):
        raise Http404
    series = get_object_or_404(Series.objects.played_by(user.pk), pk=table_id)
    joined = None if series.matches.exists() else waiting_room.at_table(series, user)
    if joined and series.closed_by == ClosedBy.IDLE:
        return redirect(joined.invite)
    context = {"series": series, "joined": None if series.closed_at else joined}
    early = "closed" in request.GET and not series.closed_at
    status = HTTPStatus.ACCEPTED if early else HTTPStatus.OK
    return render(request, "lobby/table_whereabouts.html", context, status=status)
