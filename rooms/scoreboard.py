"""Standings, the podium and the bracket, with names, as pages and downloads show them."""

from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from rooms import wording
from rooms.formats.knockout import Slot
from rooms.formats.standings import Standing
from rooms.models import Member, Phase
from rooms.state import State

PODIUM = 3


class Line(NamedTuple):
    place: int
    member: Member
    score: Standing


class Side(NamedTuple):
    member: Member | None
    has_won: bool
    has_lost: bool


class Tie(NamedTuple):
    """One match of a bracket."""

    sides: list[Side]
    is_decided: bool
    is_bye: bool


class Stage(NamedTuple):
    name: str
    ties: list[Tie]

    @property
    def played(self) -> list[Tie]:
        return [tie for tie in self.ties if not tie.is_bye]

    @property
    def byes(self) -> list[Member]:
        sides = (side for tie in self.ties if tie.is_bye for side in tie.sides)
        return [side.member for side in sides if side.member]


class Scoreboard:
    def __init__(self, state: State) -> None:
        self._state = state

    @cached_property
    def lines(self) -> list[Line]:
        state = self._state
        return [
            Line(place, state.members[score.player], score)
            for place, score in enumerate(state.standings, 1)
        ]

    def top(self, count: int, and_also: Member | None = None) -> list[Line]:
        theirs = self.line_of(and_also)
        return self.lines[:count] + ([theirs] if theirs and theirs.place > count else [])

    def line_of(self, member: Member | None) -> Line | None:
        pk = member and member.pk
        return next((line for line in self.lines if line.score.player == pk), None)

    @property
    def podium(self) -> list[Line]:
        """Shorter if it was ended before three had played."""
        finishers = self.lines[:PODIUM] if self._state.phase == Phase.FINISHED else []
        return list(takewhile(lambda line: line.score.played, finishers))

    @cached_property
    def stages(self) -> list[Stage]:
        return [
            Stage(
                wording.round_name(len(slots), any(slot.is_bye for slot in slots)),
                list(map(self._tie, slots)),
            )
            for slots in self._state.bracket
        ]

    def stages_from_now(self) -> list[Stage]:
        """From the first with a match still to be decided."""
        is_done = [all(tie.is_decided for tie in stage.ties) for stage in self.stages]
        return self.stages[is_done.index(False) :] if False in is_done else []

    def _tie(self, slot: Slot) -> Tie:
        sides = [
            Side(
                self._state.members[pk] if pk else None,
                has_won=bool(pk) and slot.winner == pk,
                has_lost=slot.is_decided and slot.winner != pk,
            )
            for pk in (slot.first, slot.second)
        ]
        return Tie(sides, slot.is_decided, slot.is_bye)
