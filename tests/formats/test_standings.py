from hypothesis import given
from hypothesis import strategies as st

from games.rules.handicap import Finish
from rooms.formats import strength
from rooms.formats.standings import Result, rank
from rooms.formats.strength import Strength

PLAYERS = range(6)


@st.composite
def results(draw):
    first, second, *_ = draw(st.permutations(PLAYERS))
    winner = draw(st.sampled_from([first, second, None]))
    return Result(first, second, winner, draw(st.integers(-20, 20)), draw(st.booleans()))


def order(players, *played):
    return [line.player for line in rank(players, played)]


@given(st.lists(results()), st.randoms(use_true_random=False))
def test_each_match_gives_two_points_whatever_the_order_of_the_results(played, rng):
    lines = rank(PLAYERS, played)

    points = [line.points for line in lines]
    assert points == sorted(points, reverse=True)
    assert sum(points) == 2 * sum(each.is_scored for each in played)
    assert sum(line.margin for line in lines) == 0
    assert rank(PLAYERS, rng.sample(played, len(played))) == lines


def test_of_two_who_are_level_the_winner_of_their_match_is_ahead():
    played = Result(2, 1, 2, 1), Result(1, 3, 1, 20), Result(4, 2, 4, 9), Result(4, 3, 4, 1)

    assert order([1, 2, 3, 4], *played) == [4, 2, 1, 3]


def test_three_who_beat_each_other_are_parted_by_cards():
    assert order([1, 2, 3], Result(1, 2, 1, 1), Result(2, 3, 2, 9), Result(3, 1, 3, 2)) == [2, 1, 3]


def test_the_lot_decides_last():
    assert order([2, 1], Result(1, 2, None)) == [2, 1]


def test_a_player_who_keeps_winning_easily_comes_to_give_a_head_start():
    quick, slow = Strength(), Strength()
    assert strength.handicap(quick, slow) == 0

    for _ in range(3):
        quick, slow = strength.after_round(quick, slow, Finish(0, (0, 12)))

    assert strength.handicap(quick, slow) == -strength.handicap(slow, quick) >= 4
