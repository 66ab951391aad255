from random import Random

import pytest

from games.rules.cards import DECK
from games.rules.round import Refusal, ask, deal, is_dead, moves, play
from tests.support.positions import all_cards, cards, position, shuffler

SHUFFLE = shuffler(Random(1))


def flip(round_, shuffle=SHUFFLE):
    return ask(ask(round_, 0, shuffle), 1, shuffle)


@pytest.mark.parametrize(("shares", "draws"), [((20, 20), [15, 15]), ((25, 15), [20, 10])])
def test_a_deal_lays_out_every_card(shares, draws):
    round_ = deal(DECK, shares)

    assert [len(hand) for hand in round_.hands] == [5, 5]
    assert [len(draw) for draw in round_.draws] == draws
    assert [len(pile) for pile in (*round_.piles, *round_.sides)] == [1, 1, 5, 5]
    assert all_cards(round_) == sorted(DECK)


def test_a_played_card_is_replaced_in_the_same_place():
    after = play(position("2C 7H KC | 9D 4S", "8S | QD", "5C"), 0, "7H", 0, on="8S")

    assert after == position("2C 9D KC | 4S", "8S 7H | QD", "5C")


def test_with_no_draw_pile_the_place_stays_empty():
    after = play(position("2C 7H KC", "8S | QD", "5C"), 0, "7H", 0, on="8S")

    assert after.hands[0] == ("2C", None, "KC", None, None)
    assert (after.left, after.winner) == ((2, 1), None)


def test_the_last_card_wins_and_nothing_lands_after_it():
    after = play(position("7H", "8S | QD", "KC"), 0, "7H", 0, on="8S")

    assert after.winner == 0
    assert play(after, 1, "KC", 1, on="QD") is Refusal.NOT_PLAYING


@pytest.mark.parametrize(
    ("card", "on", "why"),
    [
        ("8H", "8S", Refusal.DOES_NOT_FIT),
        ("7D", "8S", Refusal.NOT_IN_HAND),
        ("9C", "8S", Refusal.NOT_IN_HAND),
        ("7H", "6S", Refusal.BEATEN),
    ],
)
def test_a_play_that_cannot_land_says_why(card, on, why):
    assert play(position("7H 8H | 9C", "6S 7S 8S | QD", "7D"), 0, card, 0, on) is why


def test_one_request_flips_nothing_and_two_flip_both_piles():
    before = position("7H", "8S | QD", "5C", sides="2D 3D | 2H 3H")

    assert ask(before, 0, SHUFFLE).piles == before.piles
    after = flip(before)
    assert (after.tops, after.sides) == (("2D", "2H"), (("3D",), ("3H",)))
    assert (after.asked, after.flips) == ((False, False), 1)


def test_a_play_withdraws_only_the_players_own_request():
    asked = position("7H 2C", "8S | QD", "KC 5C", asked=(True, False))

    assert play(asked, 0, "7H", 0, on="8S").asked == (False, False)
    assert play(asked, 1, "KC", 1, on="QD").asked == (True, False)


def test_an_odd_number_of_buried_cards_makes_one_side_pile_longer():
    before = position("7H", "AS 2S 3S 8S | 4S 5S QD", "5C", sides="|")

    after = flip(before, shuffle=lambda cards: tuple(sorted(cards)))

    assert after.piles == (cards("8S 2S"), cards("QD 5S"))
    assert after.sides == (cards("3S 4S"), cards("AS"))


def test_a_side_card_left_over_joins_the_reshuffle():
    before = position("7H", "AS 2S 8S | 4S QD", "5C", sides="9D |")

    after = flip(before)

    assert [pile[0] for pile in after.piles] == ["8S", "QD"]
    assert [len(pile) for pile in (*after.piles, *after.sides)] == [2, 2, 1, 1]
    assert all_cards(after) == all_cards(before)


def dead_table():
    """Hands 5 5 5 5 7 and 6 6 6 6 7, with every other 4, 7 and 8 in the draw piles."""
    hands = cards("5C 5D 5H 5S 7C"), cards("6C 6D 6H 6S 7D")
    rest = [card for card in DECK if card not in hands[0] + hands[1]]
    rest.sort(key=lambda card: card[0] not in "478")
    return deal((*hands[0], *rest[:15], *hands[1], *rest[15:]))


@pytest.mark.parametrize("seed", range(50))
def test_a_flip_brings_a_dead_table_back_to_life(seed):
    before = dead_table()
    assert is_dead(before)
    assert not moves(before.hands[0] + before.hands[1], before.tops)

    after = flip(before, shuffler(Random(seed)))

    assert not is_dead(after)
    assert after.flips == 1
    for seat in (0, 1):
        assert None not in after.hands[seat]
        assert {*after.hands[seat], *after.draws[seat]} == {
            *before.hands[seat],
            *before.draws[seat],
        }


def test_a_live_table_keeps_its_hands_at_a_flip():
    before = position("7H | 2C", "AS | QD", "5C | 9C", sides="2D 8D | 2H 3H")

    assert flip(before).hands == before.hands
