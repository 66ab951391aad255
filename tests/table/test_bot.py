from random import Random
from statistics import median

import pytest
from msgspec.structs import replace

from games.table import bot
from games.table import commands as c
from games.table.state import Mind, Phase
from games.table.terms import Level
from tests.support.positions import HandDriven, position


def against_bot(mine, its, level=Level.CASUAL, seed=0):
    """The bot has just had its first look at this position."""
    game = HandDriven.playing(position(mine, "8S | QD", its), bot=level, seed=seed)
    game.table = game.table.with_seat(1, mind=Mind())
    game.do(c.Measured(0, round_trip=95, allowance=100))
    return game


def plan(game):
    return game.table.seats[1].mind.plan


def test_its_card_waits_the_same_window_as_a_persons():
    game = against_bot("2C", "9C 4C")

    game.wait(plan(game).stamp + 99 - game.now)
    assert game.cards.tops[0] == "8S"
    game.wait(1)
    assert game.cards.tops[0] == "9C"


def test_it_loses_a_race_to_an_earlier_tap_that_lands_after_its_own_was_made():
    game = against_bot("7H 2C", "9C 4C")
    its_tap = plan(game).stamp
    game.wait(its_tap + 70 - game.now)

    game.play(0, "7H", 0, stamp=its_tap - 30)
    game.wait(100)

    assert [(race.seat, race.margin) for race in game.table.deal.log.races] == [(1, 30)]


def test_it_looks_again_when_its_pile_changes_but_not_when_the_other_does():
    game = against_bot("7H KH 2C", "9C 6C")
    first = plan(game)
    game.wait(50)

    game.play(0, "KH", 1)
    assert plan(game) == first

    game.play(0, "7H", 0)
    assert plan(game).command.card == "6C"
    assert plan(game).stamp >= game.now + bot.FASTEST_MS


def test_its_choice_depends_on_neither_hidden_cards_nor_the_score():
    one, another = (
        against_bot("2C | 3C", "9C | 4C").view(1),
        against_bot("7H | KH", "9C | TC").view(1),
    )
    losing = replace(another, score=(3, 0), series=(9, 0), match=10, round=4)

    assert bot.think(Level.QUICK, Mind(), one, Random(1)) == bot.think(
        Level.QUICK, Mind(), losing, Random(1)
    )


@pytest.mark.parametrize("level", Level)
def test_stuck_it_searches_then_asks_and_answers_a_request_sooner(level):
    searches, answers = [], []
    for seed in range(100):
        game = against_bot("2C", "4C", level, seed)
        searches.append(plan(game).stamp - game.now)
        game.ask(0)
        answers.append(plan(game).stamp - game.now)
        game.wait(answers[-1] + 100)
        assert game.cards.flips == 1

    assert 300 < min(answers) < median(answers) < median(searches) < 3_000


def test_it_accepts_a_rematch_and_never_offers_one():
    game = against_bot("2C", "4C")
    game.do(c.Resign(0))
    game.wait(60_000)
    assert game.view().rematch == (False, False)

    game.do(c.Rematch(0))
    game.wait(1_500)

    assert (game.table.phase, game.table.match) == (Phase.COUNTDOWN, 2)


def test_it_waits_while_the_person_is_away_and_claims_nothing():
    game = against_bot("2C", "9C 4C")

    game.leave(0)
    game.wait(120_000)

    assert (game.table.phase, game.cards.left, game.view().claim) == (Phase.PAUSED, (1, 2), None)
