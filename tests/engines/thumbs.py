"""Playing cards on the phones of phone.py, by what is on their screens."""

import time

from tests.browser.thumbs import playable

MAX_ROUND_S = 120
MAX_STUCK_TURNS = 20


def take_a_turn(phone, seen, *, cards=True):
    """Play a card that fits, or else ask for a flip. Says whether it was a card."""
    if seen["phase"] != "playing":
        return False
    if cards and (places := playable(seen)):
        phone.press(seen["places"][places[0]])
        return True
    if not seen["asked"] and sum(map(bool, seen["hand"])) == min(5, seen["left"][0]):
        phone.press(seen["flip"])
    return False


def win_round(winner, loser):
    """`loser` plays a few cards. More only if the winner is stuck for long, and never the last."""
    for phone in (winner, loser):
        phone.wait_for(".table[data-phase=playing]")
    score, stuck_turns = winner.look()["score"], 0
    deadline = time.monotonic() + MAX_ROUND_S
    while (seen := winner.look())["score"] == score:
        assert time.monotonic() < deadline, (seen, loser.look())
        stuck_turns = 0 if take_a_turn(winner, seen) else stuck_turns + 1
        if stuck_turns:
            seen = loser.look()
            min_left = 2 if stuck_turns > MAX_STUCK_TURNS else 17
            take_a_turn(loser, seen, cards=seen["left"][0] > min_left)
