"""Telling open pages that something on them has changed. They then fetch it over HTTP."""

from games.models import Match
from realtime import bus

CHANGED = "lobby.changed"
FOR_EVERYONE = "lobby.for_everyone"


def tell(*user_ids: int | None) -> None:
    bus.tell_users((user_id for user_id in user_ids if user_id), CHANGED)


def tell_players(match: Match) -> None:
    """Their other pages offer the way back to this game, and show their record."""
    tell(match.series.player_0_id, match.series.player_1_id)


def tell_everyone() -> None:
    bus.tell(bus.ANYONE, {"type": FOR_EVERYONE})
