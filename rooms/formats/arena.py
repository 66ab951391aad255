"""Whoever is free plays someone they have met least, and among those someone near in points.

Matches seldom end together, so two who have just met wait for another table to finish.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from games.rules.pairs import Pair
from rooms.formats.standings import Result

NEW_OPPONENT_S = 45
"""How long someone waits for an opponent whom they have met less than those who are free."""
OTHER_OPPONENT_S = 90
"""How long someone waits for any opponent but their last."""

# Costs of a pair. Each outweighs any sum of smaller ones, of which the least are gaps in points.
MEETING, REPEAT, RULED_OUT = 10**9, 10**15, 10**18


class Waiting(NamedTuple):
    player: int
    points: int
    last_opponent: int | None
    meetings: Counter[int]
    waited_s: float


def waiting(
    waits: Mapping[int, float], points: Mapping[int, int], results: Sequence[Result]
) -> list[Waiting]:
    """The longest wait first, so the odd one out is not the one who sat out last."""
    opponents: dict[int, list[int]] = {player: [] for player in waits}
    for first, second, *_ in results:
        opponents.get(first, []).append(second)
        opponents.get(second, []).append(first)
    return [
        Waiting(player, points[player], met[-1] if met else None, Counter(met), waits[player])
        for player, met in sorted(opponents.items(), key=lambda each: -waits[each[0]])
    ]


def pair(
    free: Sequence[Waiting], busy: Collection[int] = (), blocked: Collection[frozenset[int]] = ()
) -> list[Pair[int]]:
    """`busy` are at tables, and may be worth waiting for."""

    def is_blocked(one: int, other: int) -> bool:
        return bool(blocked) and frozenset((one, other)) in blocked

    to_come = {
        one.player: [one.meetings[each] for each in busy if not is_blocked(one.player, each)]
        for one in free
    }
    fewest = {player: min(meetings) for player, meetings in to_come.items() if meetings}

    def would_wait(one: Waiting, other: Waiting) -> bool:
        if one.player not in fewest:
            return False
        if is_repeat(one, other):
            return one.waited_s < OTHER_OPPONENT_S
        return one.waited_s < NEW_OPPONENT_S and fewest[one.player] < one.meetings[other.player]

    def cost(one: Waiting, other: Waiting) -> int:
        if is_blocked(one.player, other.player):
            return RULED_OUT
        if would_wait(one, other) and would_wait(other, one):
            return RULED_OUT
        met = REPEAT * is_repeat(one, other) + MEETING * one.meetings[other.player]
        return met + (one.points - other.points) ** 2

    pairs: list[Pair[Waiting]] = []
    left = list(free)
    for limit in REPEAT, RULED_OUT, RULED_OUT + 1:
        left = _pair_below(limit, left, pairs, cost)
    while _swap_partners(pairs, cost):
        pass
    return [(one.player, other.player) for one, other in pairs if cost(one, other) < RULED_OUT]


def is_repeat(one: Waiting, other: Waiting) -> bool:
    return one.last_opponent == other.player or other.last_opponent == one.player


def _pair_below(
    limit: int,
    waiting: list[Waiting],
    pairs: list[Pair[Waiting]],
    cost: Callable[[Waiting, Waiting], int],
) -> list[Waiting]:
    """Add to `pairs` those that cost less than `limit`. Returns the players left over."""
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
    """Swap partners between any two pairs whose total cost it lowers. False if none did."""
    swapped = False
    for i, j in combinations(range(len(pairs)), 2):
        (a, b), (c, d) = pairs[i], pairs[j]
        now = cost(a, b) + cost(c, d)
        for x, y in (c, d), (d, c):
            if now and cost(a, x) + cost(b, y) < now:
                pairs[i], pairs[j], swapped = (a, x), (b, y), True
                break
    return swapped
