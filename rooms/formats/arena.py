"""Whoever is free plays someone near them in points."""

from collections.abc import Callable, Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from games.rules.pairs import Pair

# Each outweighs any sum of the one before: gaps in points, then repeats, then blocks.
REPEAT, BLOCKED = 10**9, 10**12


class Waiting(NamedTuple):
    player: int
    points: int = 0
    last_opponent: int | None = None
    may_repeat: bool = True
    """They have waited long enough for someone new."""


def pair(free: Sequence[Waiting], blocked: Collection[frozenset[int]] = ()) -> list[Pair[int]]:
    """`free` has the longest wait first, so the odd one out is not the one who sat out last."""

    def cost(one: Waiting, other: Waiting) -> int:
        if blocked and frozenset((one.player, other.player)) in blocked:
            return BLOCKED
        return REPEAT * is_repeat(one, other) + (one.points - other.points) ** 2

    pairs: list[Pair[Waiting]] = []
    waiting = list(free)
    for limit in REPEAT, BLOCKED, BLOCKED + 1:
        waiting = _pair_below(limit, waiting, pairs, cost)
    while _swap_partners(pairs, cost):
        pass
    return [
        (one.player, other.player)
        for one, other in pairs
        if cost(one, other) < (BLOCKED if one.may_repeat and other.may_repeat else REPEAT)
    ]


def is_repeat(one: Waiting, other: Waiting) -> bool:
    return one.last_opponent == other.player or other.last_opponent == one.player


def _pair_below(
    limit: int,
    waiting: list[Waiting],
    pairs: list[Pair[Waiting]],
    cost: Callable[[Waiting, Waiting], int],
) -> list[Waiting]:
    """Add to `pairs` those that cost less than `limit`. Gives who is left."""
    left = []
    while waiting:
        one = waiting.pop(0)
        costs = [cost(one, other) for other in waiting]
        if costs and min(costs) < limit:
            pairs.append((one, waiting.pop(costs.index(min(costs)))))
        else:
            left.append(one)
    return left


def _swap_partners(pairs: list[Pair[Waiting]], cost: Callable[[Waiting, Waiting], int]) -> bool:
    """Between any two pairs that are the better for it. False if there were none."""
    swapped = False
    for i, j in combinations(range(len(pairs)), 2):
        (a, b), (c, d) = pairs[i], pairs[j]
        now = cost(a, b) + cost(c, d)
        for x, y in (c, d), (d, c):
            if now and cost(a, x) + cost(b, y) < now:
                pairs[i], pairs[j], swapped = (a, x), (b, y), True
                break
    return swapped
