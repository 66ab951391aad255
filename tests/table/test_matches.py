import pytest

from games.table import commands as c
from games.table.machine import step
from games.table.moves import MAX_FLIPS
from games.table.results import Ending, MatchResult, RoundEnded
from games.table.state import Phase
from tests.support.positions import HandDriven


def record_names(game):
    return [type(record).__name__ for record in game.table.unsaved]


def test_the_first_deal_waits_for_both_to_be_there_and_ready():
    game = HandDriven()
    game.join(0)
    game.do(c.Ready(0))
    game.leave(0)
    game.join(1)
    game.do(c.Ready(1))
    assert game.table.phase is Phase.WAITING

    game.join(0)

    assert (game.table.phase, game.view().piles) == (Phase.COUNTDOWN, (None, None))


def test_the_centre_cards_turn_up_when_the_countdown_ends_and_not_before():
    game = HandDriven.playing().win_rounds(0)
    game.wait(4_000 + 2_999)
    assert game.play(0, game.cards.hands[0][0], 0).why == "not_playing"

    game.wait(1)

    assert (game.table.phase, game.view().piles) == (Phase.PLAYING, game.cards.tops)


def test_the_next_round_is_dealt_with_no_tap():
    game = HandDriven.playing().win_rounds(1)
    first_deck = game.table.deal.log.deck
    assert (game.table.phase, game.view().score, game.view().round) == (Phase.BETWEEN, (0, 1), 1)

    game.wait(4_000)

    assert (game.table.phase, game.view().left, game.view().round) == (Phase.COUNTDOWN, (20, 20), 2)
    assert game.table.deal.log.deck != first_deck


@pytest.mark.parametrize(
    ("options", "winners", "winner", "series"),
    [
        ({}, [0, 1, 0, 0, 0], 0, (1, 0)),
        ({}, [0, 1, 0, 1, 0, 1], None, (0, 0)),
        ({"all_six": True}, [1, 1, 1, 1, 0, 0], 1, (0, 1)),
        ({"decider": True}, [0, 1, 0, 1, 0, 1, 1], 1, (0, 1)),
    ],
)
def test_a_match_ends_with_a_record_of_each_round(options, winners, winner, series):
    game = HandDriven.playing(**options).win_rounds(*winners)

    assert (game.table.phase, game.table.series) == (Phase.OVER, series)
    assert game.table.result == MatchResult(winner, Ending.PLAYED)
    assert record_names(game) == ["MatchStarted", *["RoundEnded"] * len(winners), "MatchEnded"]
    saved = [r for r in game.table.unsaved if isinstance(r, RoundEnded)]
    assert [(r.number, r.result.winner) for r in saved] == list(enumerate(winners, 1))


def test_a_rematch_needs_both_and_carries_the_series_and_options_on():
    game = HandDriven.playing(handicap=3).win_rounds(0, 0, 0, 0)
    game.do(c.Rematch(0))
    game.do(c.Rematch(0))
    assert (game.table.phase, game.view(1).rematch) == (Phase.OVER, (True, False))

    for seat in (1, 1, 0):
        game.do(c.Rematch(seat))

    view = game.view()
    assert (view.match, view.round, view.score, view.series) == (2, 1, (0, 0), (1, 0))
    assert (view.rematch, view.left) == ((False, False), (23, 17))


def test_a_flip_request_that_is_out_of_date_is_ignored():
    game = HandDriven.playing()
    game.ask(0)
    game.ask(1)

    assert step(game.table, c.Flip(0, flips=0), game.now, game.rng).table is game.table


def test_saved_clears_only_what_was_saved():
    game = HandDriven.playing().win_rounds(0)
    saved_up_to = game.table.version
    game.win_rounds(1)

    game.do(c.Saved(saved_up_to))

    assert [record.number for record in game.table.unsaved] == [2]


def test_a_round_of_endless_flips_is_dealt_again():
    game = HandDriven.playing()
    for _ in range(MAX_FLIPS + 1):
        game.ask(0)
        game.ask(1)

    assert (game.table.phase, game.view().round, game.view().flips) == (Phase.COUNTDOWN, 1, 0)


def test_reactions_count_between_rounds_once_a_second_and_end_with_the_deal():
    game = HandDriven.playing()
    game.do(c.React(0, c.Emote.WOW))
    assert game.view(1).reactions == (None, None)

    game.win_rounds(0)
    game.do(c.React(0, c.Emote.NICE))
    game.do(c.React(0, c.Emote.OOPS))
    assert game.view(1).reactions[0].emote == "nice"

    game.wait_for(Phase.COUNTDOWN)
    assert game.view(1).reactions == (None, None)
