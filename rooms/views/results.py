"""One tournament's standings and matches, as a page and as spreadsheets."""

from django.db.models import Case, F, IntegerField, QuerySet, When
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.views.decorators.http import require_safe

from games.history.exports import SPREADSHEETS
from rooms.models import Pairing, Room
from rooms.tournaments import snapshots
from rooms.tournaments.state import Outcome, State
from rooms.views.base import context_of, in_room
from rooms.views.room import status_context
from rooms.views.scoreboard import Scoreboard

LISTED_MATCHES = 100


@require_safe
@in_room
def page(request: HttpRequest, room: Room, number: int) -> HttpResponse:
    state = _state(room, number)
    latest = _counted(state).select_related("first", "second", "match__series").order_by("-pk")
    context = status_context(request, snapshots.of(room)) | context_of(request, state)
    context |= {"matches": latest[:LISTED_MATCHES], "has_more": len(state.results) > LISTED_MATCHES}
    return render(request, "rooms/results.html", context)


@require_safe
@in_room
def standings(request: HttpRequest, room: Room, number: int, kind: str) -> StreamingHttpResponse:
    headings = ["place", "name", "played", "won", "drawn", "lost", "points", "cards"]
    with translation.override(None):
        rows = [
            [place, str(member), s.played, s.won, s.drawn, s.lost, s.points, s.margin]
            for place, member, s in Scoreboard(_state(room, number)).lines
        ]
    return SPREADSHEETS[kind](
        request, f"speed-{room.code}-{number}-standings.{kind}", headings, rows
    )


@require_safe
@in_room
def matches(request: HttpRequest, room: Room, number: int, kind: str) -> StreamingHttpResponse:
    state = _state(room, number)
    with translation.override(None):
        names = {pk: str(member) for pk, member in state.members.items()} | {None: ""}
    # The margin is stored as the first player's, but is read beside the winner's name.
    for_second = When(winner=F("second"), then=-F("margin"))
    cards = Case(for_second, default=F("margin"), output_field=IntegerField())
    fields = ["settled_at", "first", "second", "winner", "outcome", "match__voided_at"]
    settled = _counted(state).values_list(*fields, cards)
    rows = [
        [at, names[first], names[second], names[winner], "voided" if voided else outcome, margin]
        for at, first, second, winner, outcome, voided, margin in settled
    ]
    headings = ["ended_at", "first", "second", "winner", "outcome", "cards"]
    return SPREADSHEETS[kind](request, f"speed-{room.code}-{number}-matches.{kind}", headings, rows)


def _state(room: Room, number: int) -> State:
    return State(room, get_object_or_404(room.tournaments, number=number))


def _counted(state: State) -> QuerySet[Pairing]:
    pairings = state.tournament.pairings.order_by("pk")
    return pairings.exclude(outcome__in=[Outcome.OPEN, Outcome.SET_ASIDE])
