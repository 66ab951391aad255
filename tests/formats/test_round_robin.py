from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from rooms.formats.round_robin import pair, still_to_meet, walkovers
from rooms.formats.standings import Result


@given(st.integers(2, 12), st.randoms(use_true_random=False), st.integers(0, 3))
def test_everyone_meets_everyone_once_and_no_pair_that_could_start_waits(size, rng, blocks):
    players = list(range(size))
    everyone = [*map(frozenset, combinations(players, 2))]
    blocked = set(rng.sample(everyone, min(blocks, len(everyone))))
    met, playing = [], []
    while True:
        free = [each for each in players if not any(each in table for table in playing)]
        new = pair(free, still_to_meet(players, met, blocked))
        met += new
        playing += new
        seated = Counter(each for table in playing for each in table)
        assert set(seated.values()) <= {1}
        idle, to_meet = set(players) - set(seated), still_to_meet(players, met, blocked)
        assert not any(to_meet[each] & idle for each in idle)
        if not playing:
            break
        playing.remove(rng.choice(playing))

    assert Counter(map(frozenset, met)) == Counter(set(everyone) - blocked)


def test_five_players_take_five_turns_if_their_matches_are_as_long_as_each_other():
    players, met, turns = list(range(5)), [], 0
    while new := pair(players, still_to_meet(players, met, [])):
        met, turns = met + new, turns + 1

    assert turns == 5


def test_only_someone_who_had_begun_gives_walkovers():
    results = [Result(1, 2, 1)]
    to_meet = still_to_meet([1, 2, 3, 4], [(1, 2)], [])

    assert walkovers(to_meet, here=[1, 3], results=results) == [(3, 2)]
