"""Ranks players by their results."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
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
    is_walkover: bool = False
    """Its loser did not come, or left. With no winner, neither came."""
    is_cut_short: bool = False
    """Its loser resigned or dropped out, so the cards do not tell how they were doing."""


@dataclass(slots=True)
class Standing:
    player: int
    place: int = 1
    played: int = 0
    won: int = 0
    drawn: int = 0
    margin: int = 0
    contested: int = 0
    """Matches played, without walkovers."""
    missed: int = 0
    given_up: int = 0

    @property
    def lost(self) -> int:
        return self.played - self.won - self.drawn

    @property
    def points(self) -> int:
        return WIN * self.won + DRAW * self.drawn

    @property
    def took_part(self) -> bool:
        return bool(self.contested or (self.won and not self.missed))


def rank(players: Sequence[int], results: Sequence[Result]) -> list[Standing]:
    """By points, and then so that not playing is never better than losing. After that, by points
    from the matches among those who are level, and last by cards.
    """
    lines = add_up(players, results)
    level = {
        player: (line.points, line.took_part, -line.missed, -line.given_up)
        for player, line in lines.items()
    }
    among_level = add_up(players, [r for r in results if level[r.first] == level[r.second]])
    return in_order(
        lines.values(),
        lambda line: (*level[line.player], among_level[line.player].points, line.margin),
    )


def in_order(
    lines: Iterable[Standing], merit: Callable[[Standing], tuple[int, ...]]
) -> list[Standing]:
    """Sort and set each `place`. Equal lines share a place, and stay in the order given."""
    ordered = sorted(lines, key=merit, reverse=True)
    places: dict[tuple[int, ...], int] = {}
    for place, line in enumerate(ordered, 1):
        line.place = places.setdefault(merit(line), place)
    return ordered


def matches_played(results: Iterable[Result]) -> Counter[int]:
    return Counter(player for result in results for player in (result.first, result.second))


def add_up(players: Sequence[int], results: Iterable[Result]) -> dict[int, Standing]:
    lines = {player: Standing(player) for player in players}
    for first, second, winner, margin, is_scored, is_walkover, is_cut_short in results:
        for line, cards in (lines[first], margin), (lines[second], -margin):
            line.missed += is_walkover and winner != line.player
            if is_scored:
                line.played += 1
                line.margin += cards
                line.won += winner == line.player
                line.drawn += winner is None
                line.contested += not is_walkover
                line.given_up += is_cut_short and winner != line.player
    return lines
