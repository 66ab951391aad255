"""Simulated players with a planted weakness, and what the coach makes of their play."""

from dataclasses import dataclass
from random import Random

from games.rules.reactions import timings
from games.rules.ruleset import Ruleset
from games.rules.screens import screens
from games.table.bot import MEDIAN_MS
from games.table.terms import Level
from practice.coach.report import Finding, Weakness, reflexes
from tests.sim.player import Person
from tests.sim.simulation import Simulation

SLOWER = 1.6
PLANTED = {
    "none": None,
    "aces and kings": Finding(Weakness.ACE_AND_KING),
    "ace on king, king on ace": Finding(Weakness.ACE_AND_KING),
    "sevens": Finding(Weakness.RANK, "7"),
    "after a flip": Finding(Weakness.FLIP),
    "runs": Finding(Weakness.RUN),
}
"""Each weakness, and what the coach should say of it."""
RULES = [{}, {}, {"same_rank": True}, {"jokers": True}]


@dataclass(frozen=True)
class Pupil(Person):
    weakness: str = "none"
    slower: float = SLOWER

    def slowness(self, move, *, in_run, after_flip):
        rank, on = move[0][0], move[2][0]
        is_weak = {
            "none": False,
            "aces and kings": rank in "AK",
            "ace on king, king on ace": {rank, on} == {"A", "K"},
            "sevens": rank == "7",
            "after a flip": after_flip,
            "runs": in_run,
        }
        return self.slower if is_weak[self.weakness] else 1


def timed_rounds(weakness, seed, rounds, slower=SLOWER):
    """Each round's timings. The seed also picks a pace, a link and rules."""
    rng = Random(f"{weakness} {seed}")
    pace, trip = rng.randint(600, 2_500), rng.choice([20, 60, 150])
    pupil = Pupil(pace, trip, weakness=weakness, slower=slower)
    level = min(Level, key=lambda level: abs(MEDIAN_MS[level] - pace))
    rules = Ruleset(**rng.choice(RULES))
    played = Simulation(pupil, level, seed=rng.getrandbits(32), checked=False, rules=rules)
    return [timings(screens(record.log, 0)) for record in played.run(rounds)]


def times_of(records, seat):
    return [timing for record in records for timing in timings(screens(record.log, seat))]


def against_own_twin(person, seed, rounds):
    """The timings that the twin was made from, its own, and the rounds that the two played."""
    level = min(Level, key=lambda level: abs(MEDIAN_MS[level] - person.median_ms))
    own = times_of(Simulation(person, level, seed=seed, checked=False).run(60), 0)
    records = Simulation(person, reflexes(own), seed=seed + 1, checked=False).run(rounds)
    return own, times_of(records, 1), records
