"""Two simulated players who tap Even it up whenever it is offered."""

from msgspec.structs import replace

from games.rules import handicap
from games.table.results import RoundEnded
from tests.sim.player import Person
from tests.sim.simulation import Simulation

QUICK_MS = 800
SLOWER_MS = (1_200, 1_600, 2_400, 4_000)
BEGINNER_MS = 8_000
MAX_ROUNDS = 6


def series(slower_ms, seed, matches):
    """The rounds of that many matches. The slower player has seat 1."""
    simulation = Simulation(Person(QUICK_MS), Person(slower_ms), seed=seed, checked=False)

    def choose_terms(view):
        unsaved = (each for each in simulation.table.unsaved if isinstance(each, RoundEnded))
        rounds = simulation.rounds | {(each.match, each.number): each for each in unsaved}
        finishes = [
            handicap.Finish(handicap_of(each), each.result.left) for each in rounds.values()
        ]
        offered = handicap.after_match(view.score, view.terms.handicap, finishes)
        return None if offered is None else replace(view.terms, handicap=offered)

    for player in simulation.players.values():
        player.choose_terms = choose_terms
    return [record for record in simulation.run(matches * MAX_ROUNDS) if record.match <= matches]


def handicap_of(record):
    return record.log.shares[0] - record.log.rules.share
