"""A table for one. docs/playing/daily.md makes these promises."""

import re
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from games.rules.cards import DECK
from games.rules.log import replay
from games.table import commands as c
from games.table.faults import make_up_for
from games.table.results import Ending, MatchEnded, MatchResult
from games.table.state import Phase, Solo
from tests.support.positions import HandDriven, all_cards

seeds = st.text("0123456789abcdef", min_size=1, max_size=64)


@pytest.fixture
def game():
    return HandDriven.alone("seed")


def time_shown(game):
    return game.view().solo.ms


def resume(game):
    game.join(0)
    game.do(c.CarryOn(0))
    game.wait_for(Phase.PLAYING)


@settings(max_examples=60, deadline=None)
@given(seeds, st.randoms(use_true_random=False))
def test_it_cannot_jam_and_shows_no_card_early_and_its_log_replays(seed, rng):
    game = HandDriven.alone(seed)
    while game.table.phase is Phase.PLAYING:
        sent = msgspec.json.encode(game.view()).decode()
        assert set(re.findall(r'"(\w[CDHS])"', sent)) == {
            *game.cards.hands[0],
            *game.cards.tops,
        } - {None}
        assert all_cards(game.cards) == sorted(DECK)
        options = game.moves(0)
        game.play(0, *rng.choice(options)) if options else game.ask(0)

    assert game.table.result == MatchResult(0, Ending.PLAYED)
    assert list(replay(game.table.deal.log))[-1][1] == game.cards


def test_the_same_choices_give_the_same_cards_through_reshuffles():
    def seen(seed, table_luck):
        game, tops = HandDriven.alone(seed, table_luck), []
        for turn in range(60):
            game.play(0, *game.moves(0)[0]) if turn % 9 == 0 and game.moves(0) else game.ask(0)
            tops.append((game.cards.tops, game.cards.hands[0]))
        assert (
            sum(bool(getattr(entry, "shuffles", ())) for entry in game.table.deal.log.entries) > 1
        )
        return tops

    assert seen("monday", 1) == seen("monday", 2) != seen("tuesday", 1)


def test_one_request_flips_and_costs_two_seconds(game):
    game.wait(700)

    game.ask(0)

    assert (game.cards.flips, game.view().asked, time_shown(game)) == (1, (False, False), 2_700)


def test_the_time_is_that_of_the_last_tap_plus_the_flips(game):
    started = game.now

    game.clear(step_ms=500)

    assert game.table.rounds[0].ms == game.now - started - 300 + 2_000 * game.cards.flips


def test_the_window_is_the_same_on_any_link(game):
    game.do(c.Measured(0, 5, 10))

    assert game.table.window == 300


@pytest.mark.parametrize("leaves", [True, False])
@pytest.mark.parametrize(("away_ms", "cost"), [(0, 3_000), (1_000, 4_000), (60_000, 5_000)])
def test_a_pause_covers_every_card_and_its_first_seconds_count(game, leaves, away_ms, cost):
    game.wait(400)
    game.leave(0) if leaves else game.do(c.Hold(0))
    game.wait(away_ms)
    assert game.view().claim is None
    game.join(0)
    game.do(c.CarryOn(0))
    assert (game.view().phase, game.view().piles) == (Phase.COUNTDOWN, (None, None))
    assert not any(game.view().hand)
    assert time_shown(game) == 400 + cost

    game.wait_for(Phase.PLAYING)

    assert time_shown(game) == 400 + cost


@pytest.mark.parametrize(
    "faults", [[c.Lost(frozenset({"lease"}))], [c.Leave(0, "socket-0"), c.Excuse()]]
)
def test_a_pause_that_is_our_fault_is_free_and_is_on_record(game, faults):
    game.wait(400)
    game.do(c.Measured(0, 5, 10))
    for command in faults:
        game.do(command)
    game.wait(20_000)

    resume(game)
    assert time_shown(game) == 400

    game.do(c.Resign(0))
    assert [each.faulted for each in game.table.unsaved if isinstance(each, MatchEnded)] == [True]


def test_a_server_that_is_back_before_its_old_lease_lapses_charges_no_time(game):
    game.wait(400)
    game.do(c.Measured(0, 5, 10))
    game.wait(2_000)
    join, wall_ms = c.Join(0, "new", "new lease"), game.table.opened_at + game.now

    game.table = make_up_for(game.table, join, wall_ms, [], wall_ms - 100, Random(0))
    game.do(join)

    game.wait_for(Phase.PLAYING)
    assert (time_shown(game), game.table.solo.faulted) == (400, True)


def test_a_fault_before_the_deal_is_not_on_record():
    game = HandDriven()
    game.table = replace(game.table, solo=Solo("seed"))
    game.join(0)

    game.do(c.Lost(frozenset({"lease"})))

    assert not game.table.seats[0].here
    assert not game.table.solo.faulted


def test_time_for_which_the_server_kept_a_tap_waiting_is_given_back(game):
    game.wait(500)
    tapped_at = game.now
    game.wait(2_000)

    game.do(c.Flip(0, 0, tapped_at))

    assert time_shown(game) == 500 + 300 + 2_000


@pytest.mark.parametrize(("shown", "hinted"), [([], False), ([True], True), ([True, False], True)])
def test_hints_at_any_time_in_play_are_on_record(game, shown, hinted):
    for on in shown:
        game.do(c.Hints(0, on))

    game.clear()

    assert game.table.unsaved[1].hinted == (hinted, False)


def test_hints_that_were_on_only_between_rounds_are_not():
    game = HandDriven.playing().win_rounds(0)
    game.do(c.Hints(0, True))
    game.do(c.Hints(1, True))
    game.do(c.Hints(0, False))

    game.win_rounds(0)

    assert game.table.unsaved[-1].hinted == (False, True)
