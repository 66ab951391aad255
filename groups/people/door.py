"""The door: for a few minutes, a child signs in by tapping their name. Lock the group to write."""

from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from groups.models import Group, Member
from groups.standings import attendance
from lobby import notifications
from lobby.accounts.devices import players, rows
from lobby.errors import RefusedError

OPEN_FOR = timedelta(minutes=10)


def time_left(group: Group) -> timedelta | None:
    """None if it is closed, as it is for a group with nobody to watch it."""
    left = group.door_until - timezone.now() if group.door_until else timedelta(0)
    is_open = timedelta(0) < left <= OPEN_FOR  # A clock may be set back.
    return left if is_open and group.members.leaders().exists() else None


def open_door(group: Group) -> None:
    if not time_left(group):
        group.members.update(came_in_at=None)
    group.change(door_until=timezone.now() + OPEN_FOR)
    _tell_leaders(group)


def close(group: Group) -> None:
    group.change(door_until=None)
    _tell_leaders(group)


def enter(request: HttpRequest, group: Group, child: Member) -> None:
    """Raises `RefusedError`."""
    is_known_here = child.player in (each.user for each in players.players(request))
    if child.came_in_at and not is_known_here:
        raise RefusedError(_("Someone has taken that name. If it is yours, tell your leader."))
    if not players.has_room(request, child.player):
        raise RefusedError(players.FULL)
    child.change(came_in_at=child.came_in_at or timezone.now())
    attendance.note(child)
    players.switch_to(request, child.player)
    _tell_leaders(group)


def undo(group: Group, child: Member) -> None:
    """Signs out the devices used since. One that has been lying at home stays signed in."""
    if child.came_in_at:
        for row in child.player.devices.filter(seen_at__gte=child.came_in_at):
            rows.sign_out(row)
        attendance.take_back(child)
        child.change(came_in_at=None)
        _tell_leaders(group)


def _tell_leaders(group: Group) -> None:
    notifications.tell(*group.members.leaders().values_list("user", flat=True))
