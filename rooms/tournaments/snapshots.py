"""A room's `State` for pages. In a large room it is cached briefly, and shared by all."""

import copy
import threading
from datetime import timedelta

from django.utils import timezone

from rooms.models import Format, Room
from rooms.models.rooms import LARGE_ROOM
from rooms.tournaments.state import State

LIFE = timedelta(seconds=1)
"""Short, because presence and tables change without raising the room's revision."""

_kept: dict[str, State] = {}
_reading = threading.Lock()


def of(room: Room) -> State:
    if not (shared := _fresh(room)):
        if room.code not in _kept:
            return _read(room)
        with _reading:  # One thread reads it, and the rest wait for that.
            shared = _fresh(room) or _read(room)
    state = copy.copy(shared)
    state.room, state.now = room, timezone.now()
    return state


def _fresh(room: Room) -> State | None:
    kept = _kept.get(room.code)
    is_current = kept and kept.room.revision >= room.revision
    return kept if kept and is_current and timezone.now() - kept.now < LIFE else None


def _read(room: Room) -> State:
    state = State(room)
    if len(state.in_room) < LARGE_ROOM:
        _kept.pop(room.code, None)
        return state
    is_round_robin = state.tournament.format == Format.ROUND_ROBIN
    parts = ["in_play", "pairing_of", "standings", "pictures"]
    for part in *parts, *(["to_meet"] if is_round_robin else []):
        getattr(state, part)
    for code, other in list(_kept.items()):
        if state.now - other.now > 60 * LIFE:
            _kept.pop(code, None)
    _kept[room.code] = state
    return state
