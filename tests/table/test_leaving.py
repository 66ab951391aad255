"""Leaving, stalling, resigning and closing."""

import pytest
from msgspec.structs import replace

from games.table import commands as c
from games.table.claims import OpenClaim
from games.table.machine import follow_clock, next_deadline
from games.table.results import Ending, MatchResult
from games.table.state import Pace, Phase
from tests.support.positions import HandDriven, position


@pytest.fixture
def game():
    return HandDriven.playing(position("7H 2C", "8S | QD", "9C KC 4C"))


def test_leaving_covers_the_cards_and_returning_counts_down_to_the_same_ones(game):
    cards = game.cards

    game.leave(1)
    assert (game.table.phase, game.view().piles) == (Phase.PAUSED, (None, None))
    assert game.play(0, "7H", 0).why == "not_playing"

    game.join(1)
    assert game.view().until == game.now + 3_000
    game.wait(3_000)
    assert (game.table.phase, game.cards) == (Phase.PLAYING, cards)


def test_a_pause_is_not_part_of_the_rounds_time(game):
    game.wait(2_000)
    game.leave(1)
    game.wait(20_000)
    game.join(1)
    game.wait(3_000 + 500)

    game.play(0, "7H", 0)

    assert game.table.deal.log.entries[-1].at == 2_500


def test_a_deal_while_someone_is_away_stays_covered():
    game = HandDriven.playing().win_rounds(0)
    game.leave(1)

    game.wait(30_000)

    assert (game.table.phase, game.view().round) == (Phase.PAUSED, 2)


def test_the_old_socket_closing_after_a_takeover_is_not_leaving(game):
    game.do(c.Join(1, "second tab", "lease"))

    game.leave(1)

    assert game.table.phase is Phase.PLAYING


def test_absences_add_up_over_a_match_until_it_can_be_claimed(game):
    game.leave(1)
    game.wait(42_000)
    game.join(1)
    game.leave(1)
    assert game.view().claim == OpenClaim(0, "match", game.now + 15_000)

    game.wait(14_999)
    game.do(c.Claim(0))
    assert game.table.result is None
    game.wait(1)
    game.do(c.Claim(1))
    assert game.table.result is None
    game.do(c.Claim(0))

    assert (game.table.result, game.table.series) == (MatchResult(0, Ending.CLAIMED), (1, 0))
    assert game.view().piles == (None, None)


def test_reloading_over_and_over_uses_up_the_time(game):
    for _ in range(20):
        game.leave(1)
        game.join(1)
        game.wait(2_900)
    game.leave(1)

    assert game.view().claim.at <= game.now
    assert game.view().away_left == (60_000, 0)


@pytest.mark.parametrize("phase", [Phase.WAITING, Phase.PLAYING, Phase.OVER])
def test_a_return_at_the_last_moment_is_activity(phase):
    game = HandDriven() if phase is Phase.WAITING else HandDriven.playing()
    game.join(0)
    if phase is Phase.OVER:
        game.do(c.Resign(0))
    game.leave(0)
    game.wait(595_000)

    game.join(0)

    game.wait(599_000)
    assert game.table.phase is phase


@pytest.mark.parametrize("ending", [c.Claim(0), c.Resign(0), c.Close()])
def test_a_match_that_ends_while_paused_keeps_its_counts_and_shows_no_card(game, ending):
    game.leave(1)
    game.wait(60_000)
    before = game.view()

    game.do(ending)
    game.do(c.Close())

    after = game.view()
    assert (after.left, after.sides, after.depths) == ((2, 3), before.sides, before.depths)
    assert not any(after.hand + after.piles)


def test_a_return_after_the_server_failed_costs_nothing(game):
    game.do(c.Lost(frozenset({"lease"})))
    game.join(0)
    game.join(1)

    assert [seat.away_ms for seat in game.table.seats] == [0, 0]


def test_a_player_who_is_back_cannot_be_claimed_from_and_a_rematch_starts_clean(game):
    game.leave(1)
    game.wait(90_000)
    game.join(1)
    game.do(c.Claim(0))
    assert game.table.result is None

    for command in (c.Resign(0), c.Rematch(0), c.Rematch(1)):
        game.do(command)
    game.leave(1)

    assert game.view().claim.at == game.now + 60_000


def test_time_with_both_away_or_the_server_down_counts_against_nobody(game):
    game.leave(1)
    game.now += 3_600_000
    game.do(c.Lost(frozenset({"lease"})))
    game.wait(120_000)

    game.join(0)

    assert game.view().claim == OpenClaim(0, "match", game.now + 60_000)


def test_an_absence_is_excused_while_nobody_could_sit_down(game):
    game.leave(1)
    game.wait(59_000)

    game.do(c.Excuse())

    assert game.view().claim.at == game.now + 60_000


def test_after_a_fault_whoever_is_back_first_finds_no_claim_waiting(game):
    game.leave(1)
    game.wait(90_000)
    game.do(c.Measured(0, 20, 25))
    game.do(c.Lost(frozenset({"lease"})))

    game.join(0)

    assert game.view().claim.at == game.now + 10_000


def test_under_a_short_limit_too_a_lost_seat_has_time_to_notice_and_return(game):
    game.table = replace(game.table, pace=Pace(away=3_000))
    game.do(c.Lost(frozenset({"lease"})))
    game.join(0)
    game.do(c.Excuse())
    assert game.view().claim.at == game.now + 10_000

    game.join(1)

    assert game.view().away_left == (3_000, 3_000)


def test_a_stall_counts_again_from_when_the_server_stood_still(game):
    game.ask(0)
    game.wait(29_000)

    game.do(c.Excuse(stalling_too=True))

    assert game.view().claim == OpenClaim(0, "round", game.now + 30_000)


@pytest.mark.parametrize("noticed_in", [Phase.PAUSED, Phase.COUNTDOWN])
def test_a_stall_counts_again_though_play_had_paused_before_the_fault_was_noticed(game, noticed_in):
    game.ask(0)
    game.wait(29_000)
    game.leave(1)
    game.wait(500)
    if noticed_in is Phase.COUNTDOWN:
        game.join(1)

    game.do(c.Excuse(stalling_too=True))

    if noticed_in is Phase.PAUSED:
        assert game.view().claim == OpenClaim(0, "match", game.now + 60_000)
        game.join(1)
    game.wait_for(Phase.PLAYING)
    assert game.view().claim == OpenClaim(0, "round", game.now + 30_000)


def test_a_stall_counts_again_after_a_seat_was_lost(game):
    game.ask(0)
    game.wait(29_000)
    game.do(c.Measured(0, 20, 25))
    game.do(c.Lost(frozenset({"lease"})))

    game.join(0)
    game.join(1)
    game.wait(3_000)

    assert game.view().claim == OpenClaim(0, "round", game.now + 30_000)


def test_time_goes_on_at_a_table_when_the_wall_clock_is_set_back(game):
    table, wall_ms = game.table, game.table.opened_at + game.table.clock
    assert follow_clock(table, wall_ms - 5) is table

    moved = follow_clock(table, wall_ms - 3_600_000)

    assert (moved.opened_at + moved.clock, moved.deal) == (wall_ms - 3_600_000, table.deal)


def test_a_table_left_paused_survives_a_long_shutdown(game):
    game.leave(0)
    game.leave(1)

    game.now += 3_600_000
    game.do(c.Tick())

    assert (game.table.phase, next_deadline(game.table)) == (Phase.PAUSED, game.now + 600_000)


def test_a_request_ignored_for_30_seconds_gives_the_round_and_each_play_restarts_the_count(game):
    game.ask(0)
    game.wait(29_000)
    game.play(1, "KC", 1)
    game.wait(29_999)
    game.do(c.Claim(0))
    assert game.view(1).claim == OpenClaim(0, "round", game.now + 1)

    game.wait(1)
    game.do(c.Claim(0))

    assert (game.table.phase, game.view().score) == (Phase.BETWEEN, (1, 0))
    assert game.view().rounds[0].how == "claim"


def test_leaving_stops_the_stall_count_without_restarting_it(game):
    game.ask(0)
    game.wait(20_000)
    game.leave(1)
    game.wait(5_000)
    game.join(1)
    game.wait(3_000)

    assert game.view().claim == OpenClaim(0, "round", game.now + 10_000)


def test_resigning_gives_the_match_away_once(game):
    game.do(c.Resign(1))
    game.do(c.Resign(0))

    assert (game.table.result, game.table.series) == (MatchResult(0, Ending.RESIGNED), (1, 0))


def test_an_offer_to_rematch_ends_when_its_sender_leaves(game):
    game.do(c.Resign(1))
    game.do(c.Rematch(1))

    game.leave(1)
    game.join(1)
    game.do(c.Rematch(0))

    assert (game.table.phase, game.view().rematch) == (Phase.OVER, (True, False))


def test_a_table_where_nothing_happens_closes_with_no_winner():
    game = HandDriven.playing().win_rounds(0)
    game.wait_for(Phase.COUNTDOWN)
    game.wait(599_999)
    game.do(c.Measured(0, 20, 25))
    assert game.table.phase is Phase.PLAYING

    game.wait(1)

    assert (game.table.phase, game.view().score) == (Phase.CLOSED, (1, 0))
    assert game.table.result == MatchResult(None, Ending.ABANDONED)
    assert game.view().closed_by == "idle"
    assert next_deadline(game.table) is None


def test_closing_after_a_match_leaves_its_result_alone():
    game = HandDriven.playing().win_rounds(1, 1, 1, 1)

    game.wait(600_000)

    assert (game.table.phase, game.table.result) == (Phase.CLOSED, MatchResult(1, Ending.PLAYED))
