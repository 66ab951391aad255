"""Two taps for the same top card."""

import pytest

from games.rules.log import Beaten
from games.table.commands import Flip, Held, Measured, Play, Resign
from games.table.moves import Refused
from games.table.ordering import is_contested
from games.table.state import Phase
from tests.support.positions import HandDriven, position


def racing(mine="7H 2C", theirs="9C 9D KC"):
    return HandDriven.playing(position(mine, "8S | QD", theirs))


def test_the_loser_keeps_the_card_and_learns_the_margin():
    game = racing()
    game.play(0, "7H", 0, stamp=game.now + 400)

    refused = game.play(1, "9C", 0, on="8S", stamp=game.now + 423)

    assert refused == Refused("9C", "beaten", by_ms=23)
    assert (game.cards.tops, game.cards.left) == (("7H", "QD"), (1, 3))
    assert game.table.deal.log.races == [Beaten(0, seat=1, card="9C", pile=0, margin=23)]


def test_a_play_on_one_pile_never_spoils_a_play_on_the_other():
    game = racing()

    assert [game.play(0, "7H", 0, on="8S"), game.play(1, "KC", 1, on="QD")] == [None, None]


def test_a_card_that_would_fit_the_new_top_is_still_beaten():
    game = racing(mine="7H 8H 2C")
    game.play(0, "7H", 0)
    game.play(0, "8H", 0)

    assert game.play(1, "9C", 0, on="8S") == Refused("9C", "beaten", by_ms=0)


def test_one_race_is_logged_once_however_many_cards_are_thrown_at_it():
    game = racing()
    game.play(0, "7H", 0)

    for card in ("9C", "9D", "9C"):
        game.play(1, card, 0, on="8S")

    assert len(game.table.deal.log.races) == 1


def test_losing_to_a_flip_or_to_ones_own_card_is_no_race():
    game = racing(mine="7H 9H 2C")
    game.play(0, "7H", 0)
    assert game.play(0, "9H", 0, on="8S") == Refused("9H", "beaten")

    game.ask(0)
    game.ask(1)

    assert game.play(1, "KC", 1, on="QD") == Refused("KC", "beaten")
    assert game.table.deal.log.races == []


def test_both_last_cards_on_two_piles_give_one_winner_and_one_next_deal():
    game = racing("7H", "KC")

    assert game.play(0, "7H", 0) is None
    assert game.play(1, "KC", 1) == Refused("KC", "not_playing")

    game.wait_for(Phase.PLAYING)
    assert (game.view().score, game.view().round) == ((1, 0), 2)


def test_the_race_for_the_last_card_is_saved_with_the_round():
    game = racing("7H", "9C")
    game.play(0, "7H", 0)

    assert game.play(1, "9C", 0, on="8S", stamp=game.now + 9) == Refused("9C", "beaten", by_ms=9)

    record = game.table.unsaved[-1]
    assert (record.number, record.result.closest_ms, len(record.log.races)) == (1, 9, 1)
    assert (game.view().score, game.view().rounds[0].closest_ms) == ((1, 0), 9)


def test_an_earlier_tap_that_lands_later_is_recorded_as_that():
    game = racing()
    game.play(0, "7H", 0, stamp=game.now + 400)

    refused = game.do(Play(1, "9C", 0, "8S", stamp=game.now + 800, lost=440))

    assert refused == Refused("9C", "beaten", early_ms=40)
    assert [race.margin for race in game.table.deal.log.races] == [-40]


@pytest.mark.parametrize(
    ("theirs", "asked", "tap", "contested"),
    [
        ("9C 2S | 3C 3S 4S 5S", (False, False), Play(0, "7H", 0, "8S", 0), True),
        ("KC 2S | 3C 3S 4S 5S", (False, False), Play(0, "7H", 0, "8S", 0), False),
        ("KC", (False, False), Play(0, "7H", 0, "8S", 0), True),
        ("2S | 3C 3S 4S 5S 6S", (True, False), Play(0, "7H", 0, "8S", 0), True),
        ("KC 2S", (False, True), Flip(0, 0), True),
        ("2S", (False, True), Flip(0, 0), False),
        ("2S", (False, False), Resign(0), True),
    ],
    ids=["same top", "other pile", "last cards", "a flip", "a play", "stuck", "resigning"],
)
def test_a_tap_is_contested_when_an_earlier_one_could_change_it(theirs, asked, tap, contested):
    game = HandDriven.playing(position("7H", "8S | QD", theirs, asked=asked))

    assert is_contested(game.table, 0, tap) == contested


def test_what_a_link_has_drawn_shows_for_a_while_and_is_saved_with_the_round():
    game = racing("7H", "9C")
    for command in (Measured(1, 12, 17), Held(1, 200, 0), Held(1, 30, 30)):
        game.do(command)
    assert (game.view().links[1], game.view().held) == (212, (0, 200))

    game.wait(10_000)
    game.play(0, "7H", 0)

    assert (game.view().links[1], game.table.unsaved[-1].held_ms) == (12, (0, 30))
