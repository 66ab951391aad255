"""Cutting the wait between rounds short, and asking for a moment."""

import pytest

from games.table import commands as c
from games.table.claims import OpenClaim
from games.table.results import Ending, MatchResult
from games.table.state import Phase
from games.table.terms import Level
from tests.support.positions import HandDriven


@pytest.fixture
def game():
    """A round has just been won."""
    return HandDriven.playing().win_rounds(0)


def test_when_both_are_ready_play_starts_in_two_seconds(game):
    game.do(c.CarryOn(0))
    assert (game.table.phase, game.view().ready_next) == (Phase.BETWEEN, (True, False))

    game.do(c.CarryOn(1))

    assert (game.table.phase, game.view().until) == (Phase.COUNTDOWN, game.now + 2_000)
    assert game.view().ready_next == (False, False)


def test_one_player_being_ready_hurries_nobody(game):
    game.do(c.CarryOn(0))
    game.wait(6_999)

    assert game.table.phase is Phase.COUNTDOWN


def test_a_hold_stops_the_deal_and_is_charged_as_time_away(game):
    game.do(c.CarryOn(0))
    game.do(c.Hold(1))
    game.wait(25_000)
    assert (game.table.phase, game.view().until) == (Phase.BETWEEN, None)
    assert game.view().claim == OpenClaim(0, "match", game.now + 35_000)

    game.do(c.CarryOn(1))

    assert (game.table.phase, game.view().away_left) == (Phase.COUNTDOWN, (60_000, 35_000))


def test_a_hold_counts_again_from_when_the_server_stood_still(game):
    game.do(c.Hold(1))
    game.wait(59_000)

    game.do(c.Excuse(stalling_too=True))

    assert game.view().claim == OpenClaim(0, "match", game.now + 60_000)


def test_a_hold_that_goes_on_too_long_can_be_claimed(game):
    game.do(c.Hold(1))
    game.do(c.Excuse())
    game.wait(60_000)
    game.do(c.Excuse())

    game.do(c.Claim(0))

    assert game.table.result == MatchResult(0, Ending.CLAIMED)
    assert game.view().holding == (False, False)


def test_when_both_hold_nobody_pays_and_the_table_closes_in_the_end(game):
    game.do(c.Hold(0))
    game.do(c.Hold(1))
    game.wait(599_000)
    assert (game.table.phase, game.view().claim) == (Phase.BETWEEN, None)

    game.wait(1_000)

    assert game.table.result == MatchResult(None, Ending.ABANDONED)


def test_a_hold_outlasts_a_locked_phone(game):
    game.do(c.Hold(1))
    game.leave(1)
    game.wait(10_000)
    game.join(1)

    assert (game.table.phase, game.view().holding) == (Phase.BETWEEN, (False, True))
    assert game.view().away_left == (60_000, 50_000)


def test_holding_every_countdown_uses_up_the_time_and_then_stops_working(game):
    game.wait_for(Phase.COUNTDOWN)
    for _ in range(20):
        game.do(c.Hold(1))
        assert game.table.phase is Phase.PAUSED
        game.do(c.CarryOn(1))

    game.do(c.Hold(1))

    assert (game.table.phase, game.view().away_left) == (Phase.COUNTDOWN, (60_000, 0))


def test_a_person_cannot_be_stopped_in_the_middle_of_a_round():
    game = HandDriven.playing()

    game.do(c.Hold(0))

    assert game.table.phase is Phase.PLAYING


def test_a_bot_can_and_it_waits_with_the_cards_covered():
    game = HandDriven.playing(bot=Level.FIERCE)
    cards = game.cards

    game.do(c.Hold(0))
    game.wait(300_000)
    assert (game.view().piles, game.view().claim) == ((None, None), None)
    game.do(c.CarryOn(0))
    game.wait_for(Phase.PLAYING)

    assert (game.cards, game.view().away_left) == (cards, (None, None))


def test_a_bot_is_always_ready():
    game = HandDriven.playing(bot=Level.GENTLE).win_rounds(0)

    game.do(c.CarryOn(0))

    assert game.table.phase is Phase.COUNTDOWN
