"""How points are won. The group's page states it, in `groups/rule.html`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

WIN, DRAW = 2, 1


class Meeting(NamedTuple):
    """A match, from one member's side."""

    opponent: int
    has_won: bool
    has_lost: bool


@dataclass(frozen=True, slots=True)
class Score:
    played: int = 0
    won: int = 0
    lost: int = 0
    points: int = 0

    @property
    def drawn(self) -> int:
        return self.played - self.won - self.lost

    @property
    def merit(self) -> tuple[int, bool, int]:
        """More wins would be a reason to play the weakest all day, so a tie goes by defeats."""
        return self.points, self.played > 0, -self.lost


def score_day(meetings: Iterable[Meeting]) -> Score:
    """Only the best result against each opponent scores, so a rematch never costs points."""
    played = list(meetings)
    beaten = {each.opponent for each in played if each.has_won}
    held = {each.opponent for each in played if not each.has_lost} - beaten
    return Score(
        played=len(played),
        won=sum(each.has_won for each in played),
        lost=sum(each.has_lost for each in played),
        points=WIN * len(beaten) + DRAW * len(held),
    )
