from hypothesis import given
from hypothesis import strategies as st

from rooms.formats.knockout import bracket, due, is_over, rank, still_in
from rooms.formats.standings import Result

sizes = st.integers(2, 70)


def play_out(seeds, winner_of, choose=lambda pairs: pairs[0]):
    results = []
    while pairs := due(bracket(seeds, results)):
        seated = [each for table in pairs for each in table]
        assert len(seated) == len(set(seated))
        table = choose(pairs)
        results.append(Result(*table, winner_of(table)))
    return bracket(seeds, results), results


@given(sizes, st.randoms(use_true_random=False))
def test_all_but_one_lose_exactly_once_and_that_one_comes_first(size, rng):
    seeds = list(range(1, size + 1))

    rounds, results = play_out(seeds, rng.choice, rng.choice)

    losers = sorted(each.first + each.second - each.winner for each in results)
    (champion,) = still_in(rounds)
    assert is_over(rounds)
    assert losers == [each for each in seeds if each != champion]
    final = results[-1]
    first, second, *rest = rank(seeds, results, rounds)
    assert [line.place for line in (first, second, *rest[:3])] == [1, 2, 3, 3, 5][:size]
    assert (first.player, {first.player, second.player}) == (champion, {final.first, final.second})


@given(sizes)
def test_byes_are_the_fewest_and_go_to_the_top_seeds_in_the_first_round_only(size):
    first, *later = play_out(list(range(1, size + 1)), min)[0]

    byes = sorted(slot.winner for slot in first if slot.is_bye)
    assert byes == list(range(1, 2 * len(first) - size + 1))
    assert len(first) < size
    assert not any(slot.is_bye for slots in later for slot in slots)


def test_a_bye_lifts_nobody_who_then_never_comes():
    results = [Result(2, 3, 2, 1), Result(1, 2, 2, is_walkover=True)]

    lines = rank([1, 2, 3], results, bracket([1, 2, 3], results))

    assert [(line.player, line.place) for line in lines] == [(2, 1), (3, 2), (1, 3)]


@given(sizes)
def test_the_top_two_seeds_can_meet_only_in_the_final(size):
    final = play_out(list(range(1, size + 1)), min)[1][-1]

    assert {final.first, final.second} == {1, 2}


@given(sizes, st.randoms(use_true_random=False))
def test_it_ends_even_when_some_matches_have_no_winner(size, rng):
    rounds, _ = play_out(list(range(1, size + 1)), lambda table: rng.choice([*table, None]))

    assert is_over(rounds)
    assert len(still_in(rounds)) <= 1
