import pytest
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
    flags = [draw(st.booleans()) for _ in range(3)]
    return Result(first, second, winner, draw(st.integers(-20, 20)), *flags)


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


def test_those_who_are_level_on_everything_share_a_place():
    played = Result(1, 2, 1, 3), Result(2, 3, 2, 3), Result(3, 1, 3, 3)

    assert [line.place for line in rank([4, 3, 2, 1], played)] == [1, 1, 1, 4]


@given(st.lists(results()), st.permutations(PLAYERS))
def test_no_place_depends_on_the_draw(played, drawn):
    def places(players):
        return {line.player: line.place for line in rank(players, played)}

    assert places(drawn) == places(PLAYERS)


@pytest.mark.parametrize(
    "instead",
    [[], [Result(1, 3, 1, is_walkover=True)], [Result(1, 3, 1, is_cut_short=True)]],
    ids=["no match", "walkover", "resigned"],
)
def test_not_playing_is_worse_than_losing_by_any_number_of_cards(instead):
    lines = rank([1, 3, 2], [Result(1, 2, 1, 20), *instead])

    assert [(line.player, line.place) for line in lines] == [(1, 1), (2, 2), (3, 3)]


def test_a_player_who_keeps_winning_easily_comes_to_give_a_head_start():
    quick, slow = Strength(), Strength()
    assert strength.handicap(quick, slow) == 0

    for _ in range(3):
        quick, slow = strength.after_round(quick, slow, Finish(0, (0, 12)))

    assert strength.handicap(quick, slow) == -strength.handicap(slow, quick) >= 4
