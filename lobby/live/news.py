"""Telling open pages that something on them has changed. They then fetch it over HTTP."""

from msgspec import Struct

from games.models import Match
from realtime import bus
from realtime.process import Process

CHANGED = "lobby.changed"
FOR_EVERYONE = "lobby.for_everyone"
EVERYONE_GAP_MS = 500
"""What all pages show, such as the open games, is announced no more often by the whole site."""


class Changed(Struct, frozen=True, tag="changed"):
    pass


def tell(*user_ids: int | None) -> None:
    bus.tell_users((user_id for user_id in user_ids if user_id), CHANGED)


def tell_players(match: Match) -> None:
    """Their other pages offer the way back to this game, and show their record."""
    tell(match.series.player_0_id, match.series.player_1_id)


def tell_everyone() -> None:
    bus.tell(bus.ANYONE, {"type": FOR_EVERYONE})


class Notifier:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._has_news_for_everyone = False

    def start(self) -> None:
        self._process.bus.handlers[CHANGED] = self._deliver
        self._process.bus.handlers[FOR_EVERYONE] = self._note_news_for_everyone
        self._process.jobs.every(EVERYONE_GAP_MS / 1000, self._announce)

    def _deliver(self, message: bus.Message) -> None:
        user_ids = [message["user"]] if "user" in message else None
        for socket in self._process.connections.sockets(user_ids):
            if not socket.at_table:
                socket.say(Changed())

    def _note_news_for_everyone(self, message: bus.Message) -> None:
        self._has_news_for_everyone = True

    async def _announce(self) -> None:
        process = self._process
        if self._has_news_for_everyone and await process.store.take_turn(CHANGED, EVERYONE_GAP_MS):
            self._has_news_for_everyone = False
            process.bus.send(bus.EVERYONE, {"type": CHANGED})
