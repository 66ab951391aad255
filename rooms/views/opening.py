"""Opening a room, and choosing how it plays."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from games.table.terms import Terms
from lobby.accounts import guests
from lobby.accounts.access import barriers
from lobby.limits import Limit, address, spend_all
from rooms.forms import USUAL_ROUNDS, TermsForm
from rooms.models import MAX_PLAYERS, Room, Tournament
from rooms.people import hosting
from rooms.tournaments.state import State
from rooms.views import actions
from rooms.views.base import in_room

ROOMS_BY_HOST = Limit("rooms by host", most=20, minutes=60)
ROOMS_BY_ADDRESS = Limit("rooms by address", most=100, minutes=60)
LISTED_ROOMS = 20


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def new_room(request: HttpRequest) -> HttpResponse:
    barriers.check_may_join(request)
    barriers.check_may_meet_strangers(request)
    form = TermsForm(request.POST)
    if request.method == "POST" and form.is_valid():
        host = guests.player_for(request)
        spend_all({ROOMS_BY_HOST: host.pk, ROOMS_BY_ADDRESS: address(request)})
        return redirect(hosting.open_room(host, form.terms))
    rooms = Room.objects.of(request.user.pk)[:LISTED_ROOMS] if request.user.pk else []
    return _form_page(request, form, Tournament(best_of=USUAL_ROUNDS), {"rooms": rooms})


@require_http_methods(["GET", "HEAD", "POST"])
@in_room
def change_terms(request: HttpRequest, room: Room) -> HttpResponseBase:
    if not room.is_hosted_by(request.user.pk):
        return actions.only_for_host(request, room)
    if room.has_expired:
        return redirect(room)
    form = TermsForm(request.POST)
    if request.method == "POST" and form.is_valid():
        return actions.as_host(request, room, lambda state: hosting.change_terms(state, form.terms))
    return _form_page(request, form, State(room).tournament, {"room": room})


def _form_page(
    request: HttpRequest, form: TermsForm, shown: Tournament, context: dict[str, Any]
) -> HttpResponse:
    status = HTTPStatus.OK
    if request.method == "POST":
        messages.error(request, form.problem)
        shown, status = Tournament(**form.terms), HTTPStatus.BAD_REQUEST
    context |= {
        "tournament": shown,
        "chosen": Terms.of(shown.options),
        "max_players": MAX_PLAYERS,
    }
    return render(request, "rooms/terms.html", context, status=status)
