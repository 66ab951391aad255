"""When a simulated player who is meant to lose plays a card."""

MAX_PILES_IN_VAIN = 8


class IdlePlayer:
    """Agrees to flips, and plays only while the opponent is stuck.

    One who never played could hold every card that the opponent needs, and the round would not end.
    """

    def __init__(self):
        self._opponent_left = None
        self._piles_seen = set()

    def should_play(self, piles, own_left, opponent_left):
        """Call it at each look at the table, with the top cards and how many cards each has."""
        if opponent_left != self._opponent_left:
            self._opponent_left, self._piles_seen = opponent_left, set()
        self._piles_seen.add(tuple(piles))
        return len(self._piles_seen) > MAX_PILES_IN_VAIN and own_left > 1
