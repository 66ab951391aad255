"""All that two players agree on before a match, in the flat form that a socket carries."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from games.rules.ruleset import STANDARD, Length, Ruleset
from games.rules.score import MAX_HANDICAP, Options


class Level(StrEnum):
    PATIENT = "patient"
    GENTLE = "gentle"
    CASUAL = "casual"
    QUICK = "quick"
    FIERCE = "fierce"


class Terms(Struct, frozen=True):
    rounds: Length = STANDARD.rounds
    same_rank: bool = False
    jokers: bool = False
    all_six: bool = False
    decider: bool = False
    handicap: Annotated[int, Meta(ge=-MAX_HANDICAP, le=MAX_HANDICAP)] = 0
    level: Level | None = None

    @classmethod
    def of(cls, options: Options, level: Level | None = None) -> "Terms":
        rules = options.rules
        return cls(
            rounds=rules.rounds,
            same_rank=rules.same_rank,
            jokers=rules.jokers,
            all_six=options.all_six,
            decider=options.decider,
            handicap=options.handicap,
            level=level,
        )

    @property
    def options(self) -> Options:
        """Without those that mean nothing in a shorter match."""
        is_six = self.rounds == STANDARD.rounds
        rules = Ruleset(self.rounds, self.same_rank, self.jokers)
        return Options(self.all_six and is_six, self.decider and is_six, self.handicap, rules)
