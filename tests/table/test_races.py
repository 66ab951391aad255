"""Two taps for the same top card."""

from games.rules.log import Beaten
from games.table.moves import Refused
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
