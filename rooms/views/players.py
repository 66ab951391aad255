"""Who is in a room, and what can be done about each of them."""

from collections.abc import Callable
from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from lobby.moderation.known_players import KnownPlayer
from rooms.forms import NicknameForm
from rooms.models import Member, Room
from rooms.people import hosting
from rooms.tournaments import snapshots
from rooms.tournaments.state import State
from rooms.views import actions
from rooms.views.base import View, in_room
from rooms.views.room import status_context


@require_safe
@in_room
def listing(request: HttpRequest, room: Room) -> HttpResponse:
    if not _has_been_in(request, state := snapshots.of(room)):
        return redirect(room)
    named = [each for each in state.members.values() if each.user_id or each.is_removed]
    named.sort(key=lambda each: (not each.is_in_room, each.nickname.casefold()))
    players = [(each, each.is_present(state.now) or each.pk in state.pairing_of) for each in named]
    return render(
        request, "rooms/players.html", status_context(request, state) | {"players": players}
    )


@require_safe
@in_room
def page(request: HttpRequest, room: Room, member_id: int) -> HttpResponse:
    return _render(request, room, member_id, HTTPStatus.OK)


@require_POST
@in_room
def rename(request: HttpRequest, room: Room, member_id: int) -> HttpResponse:
    form = NicknameForm(request.POST)
    if not form.is_valid():
        messages.error(request, form.problem)
        return _render(request, room, member_id, HTTPStatus.BAD_REQUEST)
    nickname = form.cleaned_data["nickname"]
    return actions.as_host(
        request, room, lambda state: hosting.rename(state, _member(state, member_id), nickname)
    )


def change(do: Callable[[State, Member], None]) -> View:
    @require_POST
    @in_room
    def view(request: HttpRequest, room: Room, member_id: int) -> HttpResponse:
        def apply(state: State) -> None:
            do(state, _member(state, member_id))
            if "lock" in request.POST:
                hosting.lock(state)

        return actions.as_host(request, room, apply)

    return view


def _render(request: HttpRequest, room: Room, member_id: int, status: int) -> HttpResponse:
    if not _has_been_in(request, state := snapshots.of(room)):
        return redirect(room)
    member = _member(state, member_id)
    context = status_context(request, state)
    context |= {
        "member": member,
        "nickname": request.POST.get("nickname", member.nickname),
        "playing": state.table_for(member),
    }
    if member.user and member.user != request.user:
        context["other"] = KnownPlayer(member.user, member.nickname, is_alias=True)
    return render(request, "rooms/player.html", context, status=status)


def _has_been_in(request: HttpRequest, state: State) -> bool:
    return state.room.is_hosted_by(request.user.pk) or bool(state.member_for(request.user.pk))


def _member(state: State, member_id: int) -> Member:
    if member_id not in state.members:
        raise Http404
    return state.members[member_id]
