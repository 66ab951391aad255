"""A room's buttons. Each locks the room, does one thing, and leads back to the room's page."""

from collections.abc import Callable
from http import HTTPStatus

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from lobby.accounts import guests
from lobby.accounts.access import private_site
from lobby.errors import RefusedError
from lobby.limits import Limit
from rooms.forms import NicknameForm
from rooms.models import Member, Room
from rooms.people import access, hosting, members
from rooms.tournaments import snapshots
from rooms.tournaments.state import State
from rooms.views.base import View, in_room
from rooms.views.room import render_room

JOINS = Limit("comings and goings", most=60, minutes=10)

Change = Callable[[State], object]


@require_http_methods(["GET", "HEAD", "POST"])
@in_room
def join(request: HttpRequest, room: Room) -> HttpResponse:
    if request.method != "POST":  # Back from signing in, or a reload after a refusal.
        return redirect(room)
    # Checked before the lock too, so that someone who is turned away is not made a guest.
    if members.why_not_join(snapshots.of(room), request.user.pk):
        return render_room(request, room, HTTPStatus.FORBIDDEN)
    form = NicknameForm(request.POST)
    if not form.is_valid():
        return refuse(request, room, form.problem, HTTPStatus.BAD_REQUEST)
    if not room.is_hosted_by(request.user.pk):
        private_site.let_in(request, room.code)
    user = guests.player_for(request)
    JOINS.spend(user.pk)
    nickname = form.cleaned_data["nickname"]
    response = _apply(request, room, lambda state: members.join(state, user, nickname))
    access.forget_screen(request, response, room)
    return response


def for_member(change: Callable[[State, Member], None]) -> View:
    @require_POST
    @in_room
    def view(request: HttpRequest, room: Room) -> HttpResponse:
        def if_member(state: State) -> None:
            if member := state.member_for(request.user.pk):
                change(state, member)

        return _apply(request, room, if_member)

    return view


def for_host(change: Change, may: Callable[[State, int | None], bool] = hosting.is_host) -> View:
    @require_POST
    @in_room
    def view(request: HttpRequest, room: Room) -> HttpResponse:
        return _apply(request, room, change, lambda state: may(state, request.user.pk))

    return view


def to_move_on(change: Change) -> View:
    return for_host(change, hosting.may_move_on)


def as_host(request: HttpRequest, room: Room, change: Change) -> HttpResponse:
    return _apply(request, room, change, lambda state: hosting.is_host(state, request.user.pk))


def only_for_host(request: HttpRequest, room: Room) -> HttpResponse:
    return refuse(request, room, _("Only the host can do that."), HTTPStatus.FORBIDDEN)


def refuse(request: HttpRequest, room: Room, reason: str, status: int) -> HttpResponse:
    messages.error(request, reason)
    return render_room(request, room, status)


def _apply(
    request: HttpRequest,
    room: Room,
    change: Change,
    is_allowed: Callable[[State], bool] = lambda state: True,
) -> HttpResponse:
    try:
        with transaction.atomic():
            state = State.locked(room.pk)
            if is_allowed(state):
                change(state)
                return redirect(room)
    except RefusedError as refusal:
        return refuse(request, room, str(refusal), HTTPStatus.CONFLICT)
    return only_for_host(request, room)
