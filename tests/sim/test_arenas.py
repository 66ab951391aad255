from statistics import mean

import pytest

from tests.sim.arenas import evening, mixing


@pytest.mark.parametrize("size", range(4, 13))
def test_ten_minutes_of_uneven_matches_mix_everyone_with_short_waits(size):
    evenings = [mixing(evening(size, seed)) for seed in range(5)]

    assert mean(each.repeats for each in evenings) < 0.1
    assert mean(each.met for each in evenings) > 0.5
    assert max(each.wait_s for each in evenings) < 15
