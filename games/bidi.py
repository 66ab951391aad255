"""Names in scripts that run right to left, inside English sentences."""

import unicodedata

from games.rules.pairs import Pair

RIGHT_TO_LEFT = {"R", "AL", "AN"}


def isolate(name: object) -> str:
    """For showing, never for data: stop a name from pulling the numbers beside it out of order.

    Unlike <bdi>, these marks also work in titles, charts and text that a script builds.
    """
    text = str(name)
    if RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def isolate_both(names: Pair[str]) -> Pair[str]:
    return isolate(names[0]), isolate(names[1])
