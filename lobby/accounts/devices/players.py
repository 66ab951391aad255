"""Who's playing: the players whom this browser can switch between."""

from itertools import count
from typing import NamedTuple

from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy

from lobby.accounts.devices import rows
from lobby.models import Device, User
from lobby.names.spelling import plain

MAX_PLAYERS = 40
FULL = gettext_lazy("This device is full. Remove a player first.")


class Player(NamedTuple):
    name: str
    """Theirs, with a number if someone who was here first has it too."""
    user: User
    device: Device
    is_playing: bool


def players(request: HttpRequest) -> list[Player]:
    """In the order that they came, so that each keeps their place on the page."""
    listed: dict[User, Player] = {}
    for row in sorted(rows.on_this_device(request), key=lambda row: row.pk):
        is_playing = row.user == request.user
        if row.user not in listed and (row.can_switch_to or (is_playing and row.is_valid)):
            taken = {plain(player.name) for player in listed.values()}
            names = (f"{row.user} {number}" if number > 1 else str(row.user) for number in count(1))
            name = next(name for name in names if plain(name) not in taken)
            listed[row.user] = Player(name, row.user, row, is_playing)
    return list(listed.values())


def called(request: HttpRequest, typed: str) -> Player | None:
    wanted = plain(typed)
    return next((each for each in players(request) if plain(each.name) == wanted), None)


def has_room(request: HttpRequest, coming: User | None = None) -> bool:
    here = [player.user for player in players(request)]
    return coming in here or len(here) < MAX_PLAYERS


def has_banned_player(request: HttpRequest) -> bool:
    return any(not row.user.is_active for row in rows.on_this_device(request))


@transaction.atomic  # The last player's session goes only if the new one is made.
def switch_to(request: HttpRequest, user: User) -> None:
    """Unlike signing in with a password, this never merges a guest into an account."""
    if request.user != user:
        auth.login(request, user)


def remove(request: HttpRequest, player: Player) -> None:
    for row in rows.on_this_device(request):
        if row.user == player.user:
            rows.sign_out(row)
    if player.is_playing:
        auth.logout(request)


def forget_account(request: HttpRequest) -> None:
    """For a sign-out. A guest has no password, and so stays on the list."""
    for row in rows.on_this_device(request):
        if row.user == request.user and not row.user.is_guest:
            rows.sign_out(row)
