"""Hypothesis against the message decoder and the machine. Seeded, so a failure repeats."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from games.live import codec, protocol
from games.rules.cards import DECK
from games.rules.round import moves
from games.table import commands as c
from games.table.machine import next_deadline
from games.table.state import Phase
from games.table.terms import Level, Terms
from games.table.timing import Link
from realtime.sockets.messages import encode
from tests.support.invariants import check_step
from tests.support.positions import HandDriven

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=300)

seats, cards = st.sampled_from([0, 1]), st.sampled_from(DECK)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | cards | seats,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
near_misses = st.fixed_dictionaries(
    {"type": st.sampled_from(["play", "flip", "pong", "react", "ready", "ping", "rematch"])},
    optional={
        **dict.fromkeys(["card", "on"], cards | values),
        **dict.fromkeys(["pile", "flips", "n"], seats | values),
        **dict.fromkeys(["at", "emote"], values),
        "terms": values | st.dictionaries(st.sampled_from(Terms.__struct_fields__), values),
    },
)


@pytest.mark.slow
@QUICK
@given(st.text() | st.one_of(values, near_misses).map(json.dumps))
def test_any_frame_is_a_message_or_an_error_that_can_be_sent(text):
    message = protocol.decode(text)

    assert json.loads(encode(message))["type"] in {"error", text and _type_of(text)}
    if isinstance(message, protocol.Play | protocol.Flip):
        assert 900 <= Link().clamp(message.at or 0, earliest=900, arrival=1_000) <= 1_000


def _type_of(text):
    try:
        return str(json.loads(text)["type"])
    except (ValueError, TypeError, KeyError):
        return None


@QUICK
@given(st.data())
def test_a_damaged_state_is_unreadable_or_a_table(data):
    stored = bytearray(codec.encode(HandDriven.playing().table))
    stored[data.draw(st.integers(0, len(stored) - 1))] = data.draw(st.integers(0, 255))

    try:
        table = codec.decode(bytes(stored))
    except codec.UnreadableStateError:
        return
    assert codec.decode(codec.encode(table)) == table


sockets = st.sampled_from(["socket-0", "socket-1", "tab"])
SEAT_COMMANDS = (c.Ready, c.Hold, c.CarryOn, c.Rematch, c.Claim, c.Resign)
commands = st.one_of(
    st.builds(c.Play, seats, cards, seats, cards, st.integers(0, 10**7)),
    st.builds(c.Flip, seats, st.integers()),
    st.builds(c.Join, seats, sockets, st.just("lease")),
    st.builds(c.Leave, seats, sockets),
    st.builds(c.HandOver, seats, sockets, st.integers(0, 10**7)),
    st.builds(c.Measured, seats, st.integers(0, 5_000), st.integers(0, 300)),
    st.builds(c.Held, seats, st.integers(1, 5_000)),
    st.builds(c.Blocked, seats, st.booleans()),
    st.builds(c.Watched, seats, st.integers(0, 500)),
    st.builds(c.React, seats, st.sampled_from(c.Emote)),
    st.builds(c.Rematch, seats, st.sampled_from([Terms(1, jokers=True), Terms(3, handicap=-12)])),
    st.builds(c.Saved, st.integers(0, 10**8)),
    *(st.builds(kind, seats) for kind in SEAT_COMMANDS),
    st.sampled_from([c.Tick(), c.Excuse(), c.Excuse(True), c.Lost(frozenset({"lease"}))]),
)


class CheckedTable(HandDriven):
    def do(self, command):
        before, refused = self.table, super().do(command)
        check_step(before, self.table)
        assert codec.decode(codec.encode(self.table)) == self.table
        assert (next_deadline(self.table) is None) == (self.table.phase is Phase.CLOSED)
        return refused


class AnyCommandsInAnyOrder(RuleBasedStateMachine):
    @initialize(
        bot=st.sampled_from([None, Level.FIERCE]), seed=st.integers(0, 99), decider=st.booleans()
    )
    def sit_down(self, bot, seed, decider):
        self.game = CheckedTable.playing(bot=bot, seed=seed, decider=decider)

    @rule(command=commands)
    def send(self, command):
        if not (getattr(command, "seat", 0) and self.game.table.seats[1].bot):
            self.game.do(command)

    @rule(seat=seats, count=st.integers(1, 40))
    def play_well(self, seat, count):
        game = self.game
        for _ in range(count):
            if game.table.phase is Phase.PLAYING:
                options = moves(game.cards.hands[seat], game.cards.tops)
                game.play(seat, *options[0]) if options else (game.ask(0), game.ask(1))

    @rule(ms=st.sampled_from([1, 700, 7_000, 61_000]))
    def wait(self, ms):
        self.game.wait(ms)

    @rule()
    def everyone_returns(self):
        for seat in (0, 1):
            self.game.join(seat)
            self.game.do(c.CarryOn(seat))


TestAnyCommandsInAnyOrder = AnyCommandsInAnyOrder.TestCase
TestAnyCommandsInAnyOrder.settings = settings(QUICK, max_examples=60, stateful_step_count=40)
