"""A table that others are waiting on: one match, and no waiting for ever."""

import pytest
from msgspec.structs import replace

from games.table import commands as c
from games.table.results import ClosedBy, Ending, MatchResult, WonBy
from games.table.state import Pace, Phase
from tests.support.positions import HandDriven, position

LIMIT = 50_000


def arranged(game):
    pace = Pace(away=LIMIT, idle=LIMIT)
    game.table = replace(game.table, one_match=True, absence_forfeits=True, pace=pace)
    return game


@pytest.fixture
def waiting():
    game = arranged(HandDriven())
    game.join(0)
    game.do(c.Ready(0))
    return game


@pytest.fixture
def playing():
    return arranged(HandDriven.playing(position("7H 2C", "8S | QD", "9C KC 4C")))


def test_someone_who_never_comes_forfeits_at_the_time_shown(waiting):
    assert waiting.view().ends_at == LIMIT
    waiting.wait(LIMIT - 1)
    assert waiting.table.result is None

    waiting.wait(1)

    assert waiting.table.result == MatchResult(0, Ending.FORFEITED)


def test_nobody_forfeits_while_it_is_kept_waiting_and_then_there_is_a_countdown(waiting):
    waiting.do(c.KeepWaiting(on=True))
    waiting.wait(10 * LIMIT)
    assert (waiting.table.phase, waiting.view().ends_at) == (Phase.WAITING, None)

    waiting.do(c.KeepWaiting(on=False))
    assert waiting.view().ends_at == waiting.now + LIMIT // 2
    waiting.wait(LIMIT // 2)

    assert waiting.table.result == MatchResult(0, Ending.FORFEITED)


def test_being_kept_waiting_for_a_moment_shortens_no_wait(waiting):
    waiting.do(c.KeepWaiting(on=True))
    waiting.do(c.KeepWaiting(on=False))

    assert waiting.view().ends_at == LIMIT


def test_once_it_is_dealt_the_usual_limits_hold(waiting):
    waiting.do(c.KeepWaiting(on=True))
    waiting.join(1)
    waiting.do(c.Ready(1))
    waiting.leave(0)
    waiting.leave(1)

    waiting.wait(LIMIT)

    assert waiting.table.phase is Phase.CLOSED


def test_reloading_without_getting_ready_buys_no_time(waiting):
    for _ in range(5):
        waiting.join(1)
        waiting.wait(LIMIT // 5)

    assert waiting.table.result == MatchResult(0, Ending.FORFEITED)


def test_calling_it_off_before_the_deal_is_a_forfeit(waiting):
    waiting.do(c.Resign(0))

    assert waiting.table.result == MatchResult(1, Ending.FORFEITED)


def test_with_nobody_there_it_closes_with_no_winner():
    game = arranged(HandDriven())

    game.wait(LIMIT)

    assert (game.table.closed_by, game.table.result) == (ClosedBy.IDLE, None)


@pytest.mark.parametrize("fault", [c.Excuse(), c.Lost(frozenset({"lease"}))])
def test_a_fault_of_the_servers_starts_the_wait_again(waiting, fault):
    waiting.wait(LIMIT - 1)

    waiting.do(fault)
    waiting.wait(LIMIT - 1)

    assert waiting.table.phase is Phase.WAITING


@pytest.mark.parametrize("quiet_ms", [0, 20_000])
def test_someone_who_leaves_loses_without_a_claim(playing, quiet_ms):
    playing.wait(quiet_ms)
    playing.leave(0)

    playing.wait(LIMIT)

    assert playing.table.result == MatchResult(1, Ending.CLAIMED)


@pytest.mark.parametrize("leavers", [(), (0, 1)])
def test_a_match_that_neither_plays_is_abandoned(playing, leavers):
    for seat in leavers:
        playing.leave(seat)

    playing.wait(LIMIT)

    assert playing.table.result == MatchResult(None, Ending.ABANDONED)


def test_stalling_loses_the_round(playing):
    playing.play(1, "9C", 0)
    playing.ask(0)

    playing.wait(30_000)

    assert [(each.winner, each.how) for each in playing.table.rounds] == [(0, WonBy.CLAIM)]
    assert playing.table.result is None


def test_a_phone_left_lying_open_loses_the_whole_match(playing):
    playing.ask(0)

    playing.wait(30_000)

    assert playing.table.result == MatchResult(0, Ending.FORFEITED)


def test_there_is_no_rematch_and_the_table_soon_closes(playing):
    playing.do(c.Resign(0))
    playing.do(c.Rematch(0))
    playing.do(c.Rematch(1))
    assert playing.table.phase is Phase.OVER

    playing.wait(LIMIT)

    assert (playing.table.phase, playing.table.series) == (Phase.CLOSED, (0, 1))
