import pytest

from games.table.terms import Level
from tests.sim.faults import FaultySimulation
from tests.sim.player import Person

JITTERY = Person(round_trip_ms=120, jitter_ms=30)


@pytest.mark.parametrize("opponent", [Person(), Level.QUICK], ids=["people", "bot"])
@pytest.mark.parametrize("seed", range(4))
def test_through_any_faults_every_round_shown_is_saved_and_every_match_is_played_out(
    seed, opponent
):
    simulation = FaultySimulation(JITTERY, opponent, seed=seed)

    simulation.run(30)
    simulation.save()

    saved = {key: record.result.winner for key, record in simulation.rounds.items()}
    assert len(simulation.shown) >= 25
    assert simulation.shown.items() <= saved.items()
    assert set(simulation.endings.values()) == {"played"}
    assert len(simulation.faults) == 4
