from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from rooms.formats.arena import NEW_OPPONENT_S, OTHER_OPPONENT_S, Waiting, is_repeat, pair, waiting
from rooms.formats.standings import Result


@st.composite
def crowds(draw, least=0):
    """Some of them have just played each other."""
    size = draw(st.integers(least, 14))
    order = draw(st.permutations(range(size)))
    last = {}
    for one, other in zip(order[: draw(st.integers(0, size)) : 2], order[1::2], strict=False):
        last[one], last[other] = other, one
    return [
        Waiting(each, draw(st.integers(0, 20)), last.get(each), Counter([last.get(each)]), 0)
        for each in range(size)
    ]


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

    tables = pair(free, blocked=blocked)

    assert not blocked & {*map(frozenset, tables)}
    left = set(range(len(free))).difference(*tables)
    assert {*map(frozenset, combinations(left, 2))} <= blocked


def after(waited_s, *met):
    """Players 1 and 2, when these pairs have met."""
    results = [Result(*each, None) for each in met]
    return waiting({1: waited_s, 2: waited_s}, Counter(), results)


def test_two_who_have_just_met_wait_for_another_table_but_not_for_ever():
    assert pair(after(OTHER_OPPONENT_S - 1, (1, 2)), busy=[3, 4]) == []
    assert pair(after(OTHER_OPPONENT_S, (1, 2)), busy=[3, 4]) == [(1, 2)]
    assert pair(after(0, (1, 2))) == [(1, 2)]


def test_two_who_met_earlier_wait_a_while_for_someone_new():
    met = (1, 2), (1, 3), (2, 4)

    assert pair(after(NEW_OPPONENT_S - 1, *met), busy=[3, 4]) == []
    assert pair(after(NEW_OPPONENT_S, *met), busy=[3, 4]) == [(1, 2)]
    assert pair(after(0, *met, (1, 4), (2, 3)), busy=[3, 4]) == [(1, 2)]


def test_nobody_waits_for_someone_they_may_not_meet():
    blocked = {frozenset((one, other)) for one in (1, 2) for other in (3, 4)}

    assert pair(after(0, (1, 2)), [3, 4], blocked) == [(1, 2)]
