"""Results in, players out, best first."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

WIN, DRAW = 2, 1


class Result(NamedTuple):
    first: int
    second: int
    winner: int | None
    margin: int = 0
    """The cards that `second` was left with over all rounds, less those of `first`."""
    is_scored: bool = True
    """If not, it gives no points. In a knockout it still says who goes on, if anyone."""


@dataclass(slots=True)
class Standing:
    player: int
    played: int = 0
    won: int = 0
    drawn: int = 0
    margin: int = 0

    @property
    def lost(self) -> int:
        return self.played - self.won - self.drawn

    @property
    def points(self) -> int:
        return WIN * self.won + DRAW * self.drawn


def rank(
    players: Sequence[int], results: Iterable[Result], reached: Mapping[int, int] | None = None
) -> list[Standing]:
    """By the round `reached` in a knockout, then points, then points from the matches among those
    who are level, then cards, and last the order of `players`.
    """
    scored = [result for result in results if result.is_scored]
    lines = _add_up(players, scored)
    level = {player: ((reached or {}).get(player, 0), lines[player].points) for player in players}
    among_level = _add_up(players, [r for r in scored if level[r.first] == level[r.second]])
    return sorted(
        lines.values(),
        key=lambda line: (level[line.player], among_level[line.player].points, line.margin),
        reverse=True,
    )


def matches_played(results: Iterable[Result]) -> Counter[int]:
    return Counter(player for result in results for player in (result.first, result.second))


def _add_up(players: Sequence[int], results: Iterable[Result]) -> dict[int, Standing]:
    lines = {player: Standing(player) for player in players}
    for first, second, winner, margin, _ in results:
        for line, cards in (lines[first], margin), (lines[second], -margin):
            line.played += 1
            line.margin += cards
            line.won += winner == line.player
            line.drawn += winner is None
    return lines
