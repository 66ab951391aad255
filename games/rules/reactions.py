"""How quickly each card was played, read from a round's log."""

from statistics import median_low
from typing import NamedTuple

from games.rules.log import Played, RoundLog, replay
from games.rules.pairs import Pair

MIN_PLAYS = 5


class ReactionTime(NamedTuple):
    ms: int
    follow_up: bool
    """The card was already in hand, and went on the player's own last card."""


def reaction_times(log: RoundLog) -> Pair[list[ReactionTime]]:
    """For each card played, the time to the tap from when the move appeared.

    A player taps one card at a time, so a move that waited its turn counts from the tap before.
    """
    times: Pair[list[ReactionTime]] = ([], [])
    last_tap, last_card = [0, 0], ["", ""]
    seen_at: dict[str, int] = {}
    before = None
    for entry, round_ in replay(log):
        if isinstance(entry, Played) and before:
            seat, top = entry.seat, before.tops[entry.pile]
            appeared = max(seen_at.get(entry.card, 0), seen_at.get(top, 0), last_tap[seat])
            follow_up = top == last_card[seat] and seen_at.get(entry.card, 0) < seen_at[top]
            # A run can be tapped out before its first card lands.
            if follow_up and entry.stamp < appeared:
                appeared = last_tap[seat]
            times[seat].append(ReactionTime(max(0, entry.stamp - appeared), follow_up))
            last_tap[seat], last_card[seat] = entry.stamp, entry.card
        if entry and before:
            for old, new in zip(
                (*before.tops, *before.hands[0], *before.hands[1]),
                (*round_.tops, *round_.hands[0], *round_.hands[1]),
                strict=True,
            ):
                if new and new != old:
                    seen_at[new] = entry.at
        before = round_
    return times


def typical_reactions(log: RoundLog) -> list[int | None]:
    """Each seat's median, or None where it played too few cards to tell."""
    return [
        median_low(time.ms for time in times) if len(times) >= MIN_PLAYS else None
        for times in reaction_times(log)
    ]
