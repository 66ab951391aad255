from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from rooms.formats.arena import Waiting, is_repeat, pair


@st.composite
def crowds(draw, least=0):
    """Some of them have just played each other."""
    size = draw(st.integers(least, 14))
    order = draw(st.permutations(range(size)))
    last = {}
    for one, other in zip(order[: draw(st.integers(0, size)) : 2], order[1::2], strict=False):
        last[one], last[other] = other, one
    return [Waiting(each, draw(st.integers(0, 20)), last.get(each)) for each in range(size)]


def gap(one, other):
    return (one.points - other.points) ** 2


@given(crowds())
def test_at_most_one_is_left_and_nobody_is_paired_twice(free):
    seated = [each for table in pair(free) for each in table]

    assert len(seated) == len(set(seated)) == len(free) - len(free) % 2


@given(crowds(least=3))
def test_nobody_meets_their_last_opponent_when_there_is_a_choice(free):
    assert not any(is_repeat(free[one], free[other]) for one, other in pair(free))


@given(crowds(least=2))
def test_whoever_has_waited_longest_does_not_sit_out(free):
    assert any(0 in table for table in pair(free))


@given(crowds())
def test_no_two_tables_would_be_closer_in_points_for_swapping(free):
    tables = [(free[one], free[other]) for one, other in pair(free)]
    for (a, b), (c, d) in combinations(tables, 2):
        for x, y in (c, d), (d, c):
            if not (is_repeat(a, x) or is_repeat(b, y)):
                assert gap(a, b) + gap(c, d) <= gap(a, x) + gap(b, y)


@given(crowds(least=2), st.data())
def test_a_blocked_pair_is_never_made_and_holds_up_no_other(free, data):
    everyone = [*map(frozenset, combinations(range(len(free)), 2))]
    blocked = data.draw(st.sets(st.sampled_from(everyone)))

    tables = pair(free, blocked)

    assert not blocked & {*map(frozenset, tables)}
    left = set(range(len(free))).difference(*tables)
    assert {*map(frozenset, combinations(left, 2))} <= blocked


def test_two_who_have_just_met_wait_for_a_choice_and_then_play_again():
    assert pair([Waiting(1, 2, 2, may_repeat=False), Waiting(2, 0, 1)]) == []
    assert pair([Waiting(1, 2, 2), Waiting(2, 0, 1)]) == [(1, 2)]
