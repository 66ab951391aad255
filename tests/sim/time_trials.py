"""One simulated player against the clock."""

from random import Random

from msgspec.structs import replace

from games.rules.ruleset import Ruleset
from games.table.state import Solo
from tests.sim.player import Person, Player
from tests.sim.simulation import Simulation


class Careful(Player):
    """Looks again only when the last card has been answered."""

    def _look(self, just_played=None):
        if not self._pending:
            super()._look()


class OwnDice:
    """The world, with chances that the link's jitter does not draw on."""

    def __init__(self, world, seed):
        self._world, self.rng = world, Random(seed)

    def __getattr__(self, name):
        return getattr(self._world, name)


def time_posted(seed, round_trip_ms, kind=Player, jitter_ms=0, screen=None, **options):
    """The same `seed` is the same deal and the same player's luck."""
    person = Person(round_trip_ms=round_trip_ms, jitter_ms=jitter_ms, screen=screen)
    sim = Simulation(person, person, seed=seed, checked=False, rules=Ruleset(rounds=1), **options)
    table = sim.table.with_seat(1, empty=True, ready=True)
    sim.table = replace(table, solo=Solo(str(seed)), one_match=True)
    sim.players = {0: kind(OwnDice(sim.world, seed), person)}
    return sim.run(1)[0].result.ms
