import functools
import itertools
from statistics import median, quantiles

import pytest

from games.rules.reactions import Situation
from games.table.terms import Level
from tests.sim import pupils
from tests.sim.simulation import Simulation, share_won

MEDIANS = {Level.GENTLE: 3_000, Level.CASUAL: 1_700, Level.QUICK: 900, Level.FIERCE: 600}


@functools.cache
def times_of(level):
    rounds = Simulation(level, level, seed=1, checked=False).run(120)
    return pupils.times_of(rounds, 1)


@pytest.mark.parametrize(("level", "ms"), MEDIANS.items())
def test_each_level_has_its_median_and_a_persons_skew(level, ms):
    times = [time.ms for time in times_of(level)]
    fifth, *_, ninety_fifth = quantiles(times, n=20)

    assert median(times) == pytest.approx(ms, rel=0.1)
    assert min(times) >= 250
    assert fifth < 0.7 * median(times)
    assert ninety_fifth > 1.8 * median(times)


@pytest.mark.parametrize("level", Level)
def test_it_follows_its_own_card_sooner_than_it_spots_a_new_one(level):
    following = median(time.ms for time in times_of(level) if time.situation is Situation.RUN)
    spotting = median(time.ms for time in times_of(level) if time.situation is not Situation.RUN)

    assert following < 0.8 * spotting


def test_its_pace_does_not_drift_over_a_long_series():
    times = [time.ms for time in times_of(Level.CASUAL)]

    assert median(times[:700]) == pytest.approx(median(times[-700:]), rel=0.1)


@pytest.mark.parametrize(("lower", "higher"), list(itertools.pairwise(Level)))
def test_each_level_usually_beats_the_one_below(lower, higher):
    assert 0.70 <= share_won(Simulation(lower, higher, seed=1, checked=False).run(200), 1) <= 0.98
