"""A server gives up its seats. docs/developing/faults.md makes these promises."""

import pytest
from msgspec.structs import replace

from games.table import commands as c
from games.table.state import Phase
from tests.support.positions import HandDriven, position


@pytest.fixture
def game():
    return HandDriven.playing(position("7H 2C", "8S | QD", "9C KC 4C"))


def hand_over(game, *seats, ago=0):
    for seat in seats:
        game.do(c.HandOver(seat, f"socket-{seat}", game.now - ago))


def countdown(game):
    return game.view().until - game.now


def test_play_resumes_after_a_short_countdown_and_nobody_is_charged(game):
    cards = game.cards
    hand_over(game, 0, 1)
    assert game.view().piles == (None, None)
    for seat in (0, 1):
        game.wait(400)
        game.join(seat)

    assert countdown(game) == 500
    game.wait(500)
    assert (game.table.phase, game.cards) == (Phase.PLAYING, cards)
    assert game.view().away_left == (60_000, 60_000)


def test_a_long_pause_and_the_next_pause_get_the_whole_countdown(game):
    hand_over(game, 0)
    game.wait(3_001)
    game.join(0)
    assert countdown(game) == 3_000

    game.wait(3_000)
    hand_over(game, 0)
    game.join(0)
    game.leave(0)
    game.join(0)
    assert countdown(game) == 3_000


def test_a_new_deal_keeps_the_time_to_read_it():
    game = HandDriven.playing().win_rounds(0)
    game.wait(3_900)
    hand_over(game, 0)
    game.wait(200)
    game.join(0)
    assert countdown(game) == 3_000

    game.wait(1_000)
    hand_over(game, 0)
    game.join(0)
    assert countdown(game) == 2_000


def test_someone_who_does_not_come_back_is_away_after_ten_seconds(game):
    hand_over(game, 1)
    assert game.view().claim.at == game.now + 70_000

    game.wait(12_000)
    game.join(1)
    assert game.view().away_left == (60_000, 58_000)


def test_with_no_time_left_there_is_no_claim_until_then_and_the_grace_is_not_kept(game):
    game.table = game.table.with_seat(1, away_ms=63_000)
    hand_over(game, 1)
    game.wait(9_999)
    game.do(c.Claim(0))
    assert game.table.result is None

    game.join(1)
    game.leave(1)
    assert game.view().claim.at <= game.now


def test_a_rooms_table_forfeits_nobody(game):
    game.table = replace(game.table.with_seat(1, away_ms=59_999), absence_forfeits=True)
    hand_over(game, 1)
    game.wait(5_000)
    assert game.table.result is None


def test_a_seat_that_another_socket_has_taken_is_left_alone(game):
    game.do(c.Join(1, "on the next server", "lease"))
    hand_over(game, 1)
    assert game.table.phase is Phase.PLAYING


def test_a_request_for_a_rematch_stands(game):
    game.do(c.Resign(0))
    game.do(c.Rematch(0))
    hand_over(game, 0)
    game.do(c.Rematch(1))
    assert game.table.phase is Phase.OVER

    game.join(0)
    assert (game.table.match, countdown(game)) == (2, 3_000)


def test_a_time_trial_stops_at_the_last_moment_that_a_tap_could_be_made():
    game = HandDriven.alone("seed")
    game.wait(2_300)
    hand_over(game, 0, ago=300)
    game.wait(500)
    game.join(0)
    game.wait_for(Phase.PLAYING)
    assert game.view().solo.ms == 2_000
