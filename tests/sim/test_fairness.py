"""Quick runs of the simulator. `python -m bench.fairness` is the long one."""

import pytest

from games.table.credit import REFILL_MS_A_SECOND
from tests.sim.player import Person
from tests.sim.screen import Screen
from tests.sim.simulation import Simulation, share_won
from tests.sim.world import Spikes

FAST = Person(round_trip_ms=20, jitter_ms=5)
SLOW = Person(round_trip_ms=250, jitter_ms=5)


def test_a_slow_link_wins_half_where_ordering_by_arrival_gives_it_a_third():
    fair = Simulation(FAST, SLOW, seed=1, checked=False).run(600)
    by_arrival = Simulation(FAST, SLOW, seed=1, checked=False, by_arrival=True).run(300)

    assert share_won(fair, 1) == pytest.approx(0.5, abs=0.06)
    assert share_won(by_arrival, 1) < 0.41


@pytest.mark.parametrize("seed", range(3))
def test_the_invariants_hold_on_jittery_links_and_races_are_saved(seed):
    rounds = Simulation(FAST, Person(round_trip_ms=150, jitter_ms=40), seed=seed).run(20)

    assert {race.seat for record in rounds for race in record.log.races} == {0, 1}
    assert all(record.round_trips[0] < 150 <= record.round_trips[1] for record in rounds)


def test_backdating_gains_no_more_than_the_allowance():
    simulation = Simulation(SLOW, Person(jitter_ms=5, backdate_ms=10_000), seed=1)

    simulation.run(20)

    gains = simulation.gains[1]
    # Clocks are rounded to whole milliseconds twice.
    assert max(gain - allowance for gain, allowance in gains) in (0, 1, 2)


def misordered(rounds):
    return sum(race.margin < 0 for record in rounds for race in record.log.races)


@pytest.mark.parametrize("released", [False, True])
def test_spikes_and_stalls_put_no_race_in_the_wrong_order(released):
    spiky = Person(jitter_ms=5, spikes=Spikes(), released=released)

    rounds = Simulation(FAST, spiky, seed=1, stalls=Spikes(700, 7_300)).run(60)

    assert sum(len(record.log.races) for record in rounds) > 100
    assert sum(record.held_ms[1] for record in rounds) > 5 * sum(r.held_ms[0] for r in rounds)
    assert misordered(rounds) == 0


def test_a_slow_screen_loses_no_race_that_it_won_and_draws_little_credit():
    rounds = Simulation(FAST, Person(jitter_ms=5, screen=Screen(77, 120)), seed=1).run(20)

    assert sum(len(record.log.races) for record in rounds) > 30
    assert misordered(rounds) == 0
    refilled = sum(record.result.ms for record in rounds) * REFILL_MS_A_SECOND / 1000
    assert sum(record.held_ms[1] for record in rounds) < refilled / 10


def test_a_client_that_overstates_its_screen_is_shown_as_slow_to_both():
    simulation = Simulation(FAST, Person(backdate_ms=10_000, overstated_ms=150), seed=1)

    simulation.run(2)

    assert [player.view.links[1] for player in simulation.players.values()] == [170, 170]
    assert max(gain for gain, _ in simulation.gains[1]) in (175, 176, 177)


def test_a_hold_too_long_to_even_out_is_logged_as_a_wrong_order():
    rounds = Simulation(FAST, Person(spikes=Spikes(900)), seed=1).run(30)

    assert {race.seat for r in rounds for race in r.log.races if race.margin < 0} == {1}


def test_a_seed_gives_the_same_rounds_again_and_a_failure_names_it():
    first, again = (Simulation(FAST, SLOW, seed=7).run(2) for _ in range(2))
    assert first == again

    broken = Simulation(FAST, SLOW, seed=7)
    broken.world.at(5_000, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError, match="Seed: 7"):
        broken.run(1)
