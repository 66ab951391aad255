"""Who plays whom, among those who are waiting for anyone."""

from collections.abc import Container, Iterable
from itertools import combinations
from typing import NamedTuple

FIRST_GAP = 150
"""The difference in rating at which two are paired at once."""
GAP_A_SECOND = 50


class Candidate(NamedTuple):
    user_id: int
    points: int
    waited_s: float


def pairs(
    waiting: Iterable[Candidate], blocked: Container[tuple[int, int]]
) -> list[tuple[int, int]]:
    """The nearest in strength first. Of each pair, the one who has waited longer comes first.

    `blocked` holds pairs of ids, the lower first.
    """
    longest_first = sorted(waiting, key=lambda each: -each.waited_s)
    possible = [
        (gap, first.user_id, second.user_id)
        for first, second in combinations(longest_first, 2)
        if (gap := abs(first.points - second.points)) <= FIRST_GAP + GAP_A_SECOND * first.waited_s
    ]
    found: list[tuple[int, int]] = []
    paired: set[int] = set()
    for _, one, other in sorted(possible, key=lambda each: each[0]):
        if paired.isdisjoint((one, other)) and (min(one, other), max(one, other)) not in blocked:
            found.append((one, other))
            paired |= {one, other}
    return found
