"""A small sample of what bench/coach.py measures."""

from itertools import chain
from statistics import median, quantiles

import pytest

from games.rules.reactions import Situation
from practice.coach.report import MIN_CARDS, reflexes, report
from tests.sim.player import Person
from tests.sim.pupils import PLANTED, against_own_twin, timed_rounds


def timed(weakness, seed, rounds=24):
    return list(chain(*timed_rounds(weakness, seed, rounds)))


@pytest.mark.parametrize("weakness", [name for name, finding in PLANTED.items() if finding])
def test_a_planted_weakness_is_named_in_nine_of_ten(weakness):
    found = [report(timed(weakness, seed)).finding for seed in range(10)]

    assert found.count(PLANTED[weakness]) >= 9


def test_one_is_invented_for_fewer_than_one_in_ten():
    found = [report(timed("none", seed)).finding for seed in range(20)]

    assert found.count(None) >= 19


def test_it_says_nothing_until_there_is_enough_play():
    timings = timed("aces and kings", 1)

    assert report(timings[: MIN_CARDS - 1]) is None
    assert reflexes(timings[: MIN_CARDS - 1]) is None
    assert report(timings[:MIN_CARDS]).cards == MIN_CARDS


def test_a_trend_is_told_only_when_there_is_one():
    timings = timed("none", 1)
    half = len(timings) // 2
    quicker = timings[:half] + [each._replace(ms=each.ms * 3 // 4) for each in timings[half:]]

    assert report(timings).change is None
    assert report(quicker).change < 0 < report(quicker[::-1]).change


@pytest.mark.parametrize("pace", [600, 2_000])
def test_a_twin_has_the_players_median_spread_and_runs(pace):
    own, twins, _ = against_own_twin(Person(pace), seed=1, rounds=60)

    def times(timings, in_run):
        return [each.ms for each in timings if (each.situation is Situation.RUN) == in_run]

    assert quantiles(times(twins, False)) == pytest.approx(quantiles(times(own, False)), rel=0.1)
    assert median(times(twins, True)) == pytest.approx(median(times(own, True)), rel=0.1)
