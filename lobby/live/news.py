"""Telling open pages that something on them has changed. They then fetch it over HTTP."""

from msgspec import Struct

from games.models import Match
from realtime.bus import Message, broadcast
from realtime.connections import Connections

CHANGED = "lobby.changed"


class Changed(Struct, frozen=True, tag="changed"):
    pass


def about(user_ids: list[int] | None) -> Message:
    return {"type": CHANGED, "users": user_ids}


def tell(*user_ids: int | None) -> None:
    broadcast(about([user_id for user_id in user_ids if user_id]))


def tell_players(match: Match) -> None:
    """Their other pages offer the way back to this game, and show their record."""
    tell(match.series.player_0_id, match.series.player_1_id)


def tell_everyone() -> None:
    broadcast(about(None))


def deliver(connections: Connections, user_ids: list[int] | None) -> None:
    for socket in connections.sockets(user_ids):
        if not socket.at_table:
            socket.say(Changed())
