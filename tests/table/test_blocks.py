"""What passes between two players when one has blocked the other."""

import pytest

from games.table import commands as c
from games.table.state import Phase
from tests.support.positions import HandDriven


@pytest.fixture
def game():
    return HandDriven.playing().win_rounds(0, 0, 0, 0)


@pytest.mark.parametrize("knows", [0, 1])
def test_each_seat_sees_only_its_own_reaction_as_soon_as_either_knows(game, knows):
    game.do(c.React(0, c.Emote.WOW))
    game.do(c.Blocked(knows, True))
    game.do(c.React(1, c.Emote.OOPS))

    for seat in (0, 1):
        reactions = game.view(seat).reactions
        assert (bool(reactions[seat]), reactions[1 - seat]) == (True, None)


def test_a_block_takes_back_an_offer_of_a_rematch_and_lets_no_other_through(game):
    game.do(c.Rematch(1))

    game.do(c.Blocked(0, True))
    assert game.view(1).rematch == (False, False)
    for seat in (0, 1):
        game.do(c.Rematch(seat))

    assert (game.table.phase, game.view(0).rematch) == (Phase.OVER, (False, False))


def test_a_player_who_blocked_while_away_comes_back_to_no_offer(game):
    game.leave(0)
    game.do(c.Rematch(1))

    game.do(c.Join(0, "tab", "lease", blocked=True))

    assert game.view(0).rematch == (False, False)


def test_a_block_that_is_lifted_leaves_nothing_behind_in_an_empty_seat(game):
    for seat in (0, 1):
        game.do(c.Blocked(seat, True))
    game.leave(0)
    game.do(c.Blocked(1, False))
    assert not game.table.blocked

    game.join(0)
    for seat in (0, 1):
        game.do(c.Rematch(seat))

    assert game.table.match == 2


def test_a_match_in_play_goes_on():
    game = HandDriven.playing()
    game.do(c.Blocked(0, True))

    assert game.win_rounds(1, 1, 1, 1).table.result.winner == 1
