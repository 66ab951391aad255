"""Everyone meets everyone once."""

from collections.abc import Collection, Iterable, Sequence

from games.rules.pairs import Pair
from rooms.formats.standings import Result, matches_played


def still_to_meet(
    players: Collection[int], met: Iterable[Pair[int]], blocked: Iterable[frozenset[int]]
) -> dict[int, set[int]]:
    opponents = {player: {*players} - {player} for player in players}
    for one, other in (*met, *blocked):
        if one in opponents and other in opponents:
            opponents[one].discard(other)
            opponents[other].discard(one)
    return opponents


def pair(free: Sequence[int], to_meet: dict[int, set[int]]) -> list[Pair[int]]:
    """`free` has the longest wait first. No two are left who could play each other.

    Those with the most matches left go first, since it is they who decide when the evening ends.
    """
    waiting = sorted(free, key=lambda player: -len(to_meet[player]))
    choices = {player: len(to_meet[player].intersection(free)) for player in free}
    pairs = []
    while waiting:
        player = waiting.pop(0)
        if opponents := [other for other in waiting if other in to_meet[player]]:
            opponent = min(opponents, key=lambda other: (-len(to_meet[other]), choices[other]))
            waiting.remove(opponent)
            pairs.append((player, opponent))
    return pairs


def walkovers(
    to_meet: dict[int, set[int]], here: Collection[int], results: Iterable[Result]
) -> list[Pair[int]]:
    """The winner and loser of each match that someone who is `here` was still owed.

    A player who never began gives nobody any points.
    """
    played = matches_played(results)
    return [
        (player, other)
        for player in here
        for other in sorted(to_meet[player])
        if other not in here and played[other]
    ]
