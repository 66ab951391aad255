"""An arena's pairing over an evening of matches of uneven length, with no tables."""

import math
from collections import Counter
from random import Random
from statistics import mean, median
from typing import NamedTuple

from rooms.formats import arena
from rooms.formats.standings import WIN, Result

THINK_S = (0.9, 3.5)
"""A player's usual time for a move, from a quick adult to a child."""
RESULT_S, ARRIVAL_S = 5, 6
"""Reading the last result, and then getting to the table and through its countdown."""


class Match(NamedTuple):
    first: object
    second: object
    paired_at: float
    ended_at: float


class Mixing(NamedTuple):
    repeats: float
    """The share of matches in which either player met their last opponent again."""
    met: float
    """The share of the others that a player met, for the one who met fewest."""
    wait_s: float
    """The median, from the end of a player's match until they were paired again."""
    mean_wait_s: float


def mixing(matches):
    opponents, free_at, waits, repeats = {}, {}, [], 0
    for first, second, paired_at, ended_at in sorted(matches, key=lambda each: each.paired_at):
        sides = (first, second), (second, first)
        repeats += any(opponents.get(one, [None])[-1] == other for one, other in sides)
        for one, other in sides:
            opponents.setdefault(one, []).append(other)
            waits += [paired_at - free_at[one]] if one in free_at else []
            free_at[one] = ended_at
    fewest = min(len({*met}) for met in opponents.values())
    return Mixing(repeats / len(matches), fewest / (len(opponents) - 1), median(waits), mean(waits))


def round_s(rng, one_s, other_s):
    """Fitted to the rounds of a `Simulation`."""
    return 15 * (one_s + other_s) * rng.lognormvariate(0, 0.25)


def evening(size, seed, minutes=10, rounds=1):
    rng = Random(seed)
    think = [math.exp(rng.uniform(*map(math.log, THINK_S))) for _ in range(size)]
    free_at = dict.fromkeys(range(size), 0)
    matches, in_play, results, points = [], [], [], Counter()
    for now in range(minutes * 60):
        for match in [each for each in in_play if each.ended_at <= now]:
            in_play.remove(match)
            winner = min(match[:2], key=lambda each: think[each] * rng.lognormvariate(0, 0.3))
            results.append(Result(*match[:2], winner))
            points[winner] += WIN
            free_at |= dict.fromkeys(match[:2], match.ended_at)
        if len(free_at) < 2:
            continue
        free = arena.waiting({each: now - at for each, at in free_at.items()}, points, results)
        for pair in arena.pair(free, [each for match in in_play for each in match[:2]]):
            begins_at = max(now, max(map(free_at.pop, pair)) + RESULT_S) + ARRIVAL_S
            length = sum(round_s(rng, *(think[each] for each in pair)) for _ in range(rounds))
            in_play.append(Match(*pair, now, begins_at + length))
            matches.append(in_play[-1])
    return matches
