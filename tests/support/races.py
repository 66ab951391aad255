"""Staged races: a flip turns up one card that both seats can play on, and each taps on cue."""

import asyncio
import contextlib
import os
import signal
import time
from typing import NamedTuple

from tests.support.players import Player
from tests.support.positions import position

CARDS = ("7H", "9C")
STAGE = position(
    "7H 2C 2D 2H 2S | 4C 4D 4H", "3S | QD", "9C 5C 5D 5H 5S | AC AD AH", sides="8S 3D | JD 3H"
)


class Race(NamedTuple):
    lead: float
    """How much sooner seat 1 tapped than seat 0, each timed from its own screen."""
    refusals: tuple

    @property
    def winner(self):
        return self.refusals.index(None)

    @property
    def is_right(self):
        return self.winner == (self.lead > 0)


async def set_stage(game):
    """Seat 1 has asked for the flip, and seat 0 will complete it."""
    await game.set_cards(STAGE)
    await game.both(flips=0)
    await game.players[1].flip()
    await game.both(asked=[False, True])


async def turn_up(game):
    await game.players[0].flip()
    await game.both(flips=1)


async def race(game, reaction_ms, lead_ms, **second_seat_fields):
    """Seat 1 taps `reaction_ms` after it saw the card, and seat 0 takes `lead_ms` longer."""
    taps = (
        lambda player: player.play_and_wait(CARDS[0], 0, on="8S"),
        lambda player: player.play_and_wait(CARDS[1], 0, on="8S", **second_seat_fields),
    )
    refusals, achieved = await game.tap_after((reaction_ms + lead_ms, reaction_ms), taps)
    await game.agree()
    return Race(achieved[0] - achieved[1], refusals)


async def race_at(game, moment, lead_ms):
    """Seat 1 taps at this monotonic time."""
    return await race(game, (moment - game.players[1].cards_shown_at) * 1000, lead_ms)


async def stop_for(pids, start, ms):
    """Freeze these processes for `ms`, from the monotonic time `start`."""
    await asyncio.sleep(start - time.monotonic())
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        await asyncio.sleep(ms / 1000)
    finally:
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


class Backdater(Player):
    """Stamps each play 250 ms early."""

    async def play(self, card, pile, **fields):
        await super().play(card, pile, **{"at": self.clock - 250} | fields)


class PongDelayer(Backdater):
    """Also sits on one pong in four for 290 ms."""

    async def answer_ping(self, number):
        if number % 4:
            return await super().answer_ping(number)
        self._late = asyncio.create_task(self._answer_late(number))
        return None

    async def _answer_late(self, number):
        await asyncio.sleep(0.29)
        await super().answer_ping(number)


async def tap_blindly(player, stop, a_second=8):
    """Try each place on each pile in turn, without looking."""
    turn = 0
    while not stop(player.state):
        state, turn = player.state, turn + 1
        if state["phase"] == "playing":
            if card := state["hand"][turn % 5]:
                await player.play(card, turn // 5 % 2)
            if state["asked"][1 - state["seat"]] and turn % 10 == 0:
                await player.flip()
        await asyncio.sleep(1 / a_second)
