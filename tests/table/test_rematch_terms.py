"""A rematch on other terms starts only when both have asked for the very same."""

import pytest

from games.rules.ruleset import Ruleset
from games.table import commands as c
from games.table.state import Phase
from games.table.terms import Level, Terms
from tests.support.positions import HandDriven

WILD = Terms(rounds=3, jokers=True, handicap=9)


@pytest.fixture
def game():
    return HandDriven.playing(rules=Ruleset(1)).win_rounds(0)


def test_the_other_player_sees_the_terms_and_the_series_goes_on(game):
    game.do(c.Rematch(0, WILD))
    assert game.view(1).proposals == (WILD, None)
    assert game.view(1).terms == Terms(rounds=1)

    game.do(c.Rematch(1, WILD))

    shown = game.view(1)
    assert (shown.match, shown.series, shown.left) == (2, (1, 0), (30, 12))
    assert (shown.terms, shown.rules, shown.proposals) == (WILD, WILD.options.rules, (None, None))
    assert game.win_rounds(1, 1).table.phase is Phase.OVER


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_plain_rematch_agrees_to_no_change(game, order):
    for seat in order:
        game.do(c.Rematch(seat, None if seat else WILD))
    assert game.table.phase is Phase.OVER

    game.do(c.Rematch(0))

    assert (game.table.match, game.table.terms) == (2, Terms(rounds=1))


def test_terms_that_were_swapped_at_the_last_moment_are_not_agreed_to(game):
    game.do(c.Rematch(0, WILD))
    game.do(c.Rematch(0, Terms(handicap=-12)))

    game.do(c.Rematch(1, WILD))

    assert game.table.phase is Phase.OVER


def test_terms_that_mean_the_same_are_the_same(game):
    game.do(c.Rematch(0, Terms(rounds=1, decider=True, level=Level.FIERCE)))
    game.do(c.Rematch(1))

    assert (game.table.match, game.table.seats[1].bot) == (2, None)


def test_a_proposal_goes_with_its_maker_and_crosses_no_block(game):
    game.do(c.Rematch(0, WILD))
    game.leave(0)
    game.join(0)
    assert game.view(1).proposals == (None, None)

    game.do(c.Blocked(1, True))
    game.do(c.Rematch(0, WILD))
    assert game.view(1).proposals == (None, None)


@pytest.mark.parametrize(("asked", "level"), [(Level.PATIENT, Level.PATIENT), (None, Level.QUICK)])
def test_a_bot_agrees_to_anything_and_keeps_its_seat(asked, level):
    game = HandDriven.playing(bot=Level.QUICK)
    game.do(c.Resign(0))

    game.do(c.Rematch(0, Terms(same_rank=True, level=asked)))
    game.wait_for(Phase.PLAYING)

    assert game.table.terms == Terms(same_rank=True, level=level)
    assert game.table.series == (0, 1)
