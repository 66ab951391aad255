import pytest

from games.rules.handicap import Finish, after_match, fair_handicap, instead_of


def rounds(*left, handicap=0):
    return [Finish(handicap, pair) for pair in left]


def test_the_winner_takes_most_of_what_the_loser_was_left_with():
    assert fair_handicap(rounds((0, 7), (0, 7))) == 6
    assert fair_handicap(rounds((7, 0), (7, 0))) == -6
    assert fair_handicap(rounds((0, 20))) == 12
    assert fair_handicap([]) == 0


def test_close_rounds_confirm_the_handicap_that_they_were_played_with():
    assert fair_handicap(rounds((0, 2), (2, 0), handicap=8)) == 8


def test_a_child_who_gets_quicker_needs_less():
    assert fair_handicap(rounds((0, 12)) * 50 + rounds((0, 1), (1, 0), handicap=2) * 9) == 2


@pytest.mark.parametrize(
    ("score", "left", "offer"),
    [
        ((4, 0), (0, 6), 5),
        ((4, 1), (0, 6), 5),
        ((1, 0), (0, 6), 5),
        ((4, 2), (0, 6), None),
        ((4, 0), (0, 1), None),
        ((0, 4), (0, 6), None),
    ],
)
def test_it_is_offered_after_a_lopsided_match_and_never_helps_its_winner(score, left, offer):
    assert after_match(score, 0, rounds(left) * 4) == offer


@pytest.mark.parametrize(
    ("count", "left", "offer"),
    [(1, 2, None), (1, 8, None), (1, 9, 8), (2, 4, None), (2, 5, 4), (3, 2, None), (4, 2, 2)],
)
def test_the_fewer_the_rounds_the_wider_the_gap_must_be(count, left, offer):
    played = rounds((0, left)) * count

    assert after_match((count, 0), 0, played) == instead_of(0, played) == offer
