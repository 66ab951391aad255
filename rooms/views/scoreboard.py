"""Standings, the podium and the bracket, with names, as pages and downloads show them."""

from enum import StrEnum, auto
from functools import cached_property
from itertools import groupby, takewhile
from typing import NamedTuple

from rooms.formats import knockout
from rooms.formats.knockout import Slot
from rooms.formats.standings import Standing
from rooms.models import Member, Phase
from rooms.tournaments.state import State
from rooms.views import wording

PODIUM = 3
NAMES_A_STEP = 3


class Verdict(StrEnum):
    WON = auto()
    WALKOVER = auto()
    SHARED = auto()
    ENDED_EARLY = auto()
    NO_WINNER = auto()


class Step(NamedTuple):
    """Of the podium."""

    place: int
    points: int
    members: list[Member]

    @property
    def named(self) -> list[Member]:
        return self.members[:NAMES_A_STEP]

    @property
    def unnamed(self) -> int:
        return len(self.members[NAMES_A_STEP:])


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
        return [Line(score.place, state.members[score.player], score) for score in state.standings]

    def top(self, count: int, and_also: Member | None = None) -> list[Line]:
        return self.lines[:count] + [each for each in self.lines[count:] if each.member == and_also]

    def line_of(self, member: Member | None) -> Line | None:
        pk = member and member.pk
        return next((line for line in self.lines if line.score.player == pk), None)

    def is_shared(self, line: Line) -> bool:
        return any(other.place == line.place and other is not line for other in self.lines)

    @cached_property
    def verdict(self) -> Verdict | None:
        state = self._state
        if state.phase != Phase.FINISHED:
            return None
        if state.tournament.ended_early or (state.bracket and not knockout.is_over(state.bracket)):
            return Verdict.ENDED_EARLY
        if not (winner := self.winner):
            return Verdict.SHARED if self.podium else Verdict.NO_WINNER
        # A champion's last match is the final. For anyone else, any match that was played will do.
        final = knockout.final(state.bracket) if state.bracket else None
        deciding = (
            each
            for each in state.results
            if winner.pk in each[:2] and (not final or {*each[:2]} == {*final[:2]})
        )
        is_earned = any(each.is_scored and not each.is_walkover for each in deciding)
        return Verdict.WON if is_earned else Verdict.WALKOVER

    @property
    def winner(self) -> Member | None:
        state = self._state
        if state.bracket:
            champion = knockout.final(state.bracket).winner
            return state.members[champion] if champion else None
        first = self.podium[0].members if self.podium else []
        return first[0] if len(first) == 1 else None

    @cached_property
    def podium(self) -> list[Step]:
        """Only those who took part stand on it. A knockout that nobody won has none."""
        state = self._state
        if state.phase != Phase.FINISHED or (state.bracket and not self.winner):
            return []
        placed = takewhile(lambda line: line.place <= PODIUM and line.score.took_part, self.lines)
        steps = groupby(
            placed, lambda line: (line.place, 0 if state.bracket else line.score.points)
        )
        return [Step(*key, [line.member for line in lines]) for key, lines in steps]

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
