"""Simulated players, who read the screen and touch it."""

import itertools
import random
from collections import defaultdict

from games.rules.cards import fits
from tests.support.machine import wait_until

MAX_FLIPS_IN_VAIN = 6


def playable(seen):
    """The places in the hand whose cards fit."""
    tops = [top for top in seen["piles"] if top]
    return [p for p, card in enumerate(seen["hand"]) if card and any(fits(card, t) for t in tops)]


def make_a_play(phone, partner=None):
    """Tap a card that fits, or else ask for a flip, which `partner` agrees to."""
    seen = phone.look()
    if seen["phase"] != "playing":
        return
    if places := playable(seen):
        phone.tap(tuple(seen["places"][random.choice(places)]))
    elif sum(map(bool, seen["hand"])) == min(5, seen["left"][0]):
        for player in filter(None, (phone, partner)):
            player.ask_to_flip()


def win_round(winner, loser):
    """`loser` plays only to let `winner` go on."""
    winner.expect_phase("playing")
    score, piles_met = winner.look()["score"], defaultdict(set)

    def is_won():
        if (seen := winner.look())["score"] != score:
            return True
        since_last_card = piles_met[seen["left"][0]]
        since_last_card.add(tuple(seen["piles"]))
        if playable(seen) or not _unblock(loser, len(since_last_card)):
            make_a_play(winner, loser)
        return False

    wait_until(is_won, "the round to end")


def flip_until_a_card_fits(phone, partner):
    """Gives that card."""
    flips = itertools.count()
    while not (places := playable(seen := phone.look())):
        wait_until(lambda: partner.look()["piles"] == seen["piles"], "both screens to agree")
        if not _unblock(partner, next(flips)):
            wait_until(lambda: _has_flipped(seen["piles"], phone, partner), "a flip")
        wait_until(lambda: phone.look()["piles"] != seen["piles"], "new piles")
    return seen["hand"][places[0]]


def _has_flipped(piles, *phones):
    """If not, asks again: the page takes a request just after a flip for a double tap."""
    for phone in phones:
        seen = phone.look()
        if seen["piles"] != piles:
            return True
        if not seen["asked"]:
            phone.tap(phone.flip_button)
    return False


def _unblock(idle, flips_in_vain):
    """A player who never plays may sit on every card that the other needs. Says if they played."""
    if flips_in_vain <= MAX_FLIPS_IN_VAIN:
        return False
    seen = idle.look()
    if not playable(seen) or sum(map(bool, seen["hand"])) == 1:
        return False
    make_a_play(idle)
    return True
