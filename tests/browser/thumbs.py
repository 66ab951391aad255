"""Simulated players, who read the screen and touch it."""

import itertools
import random

from games.rules.cards import fits
from tests.support.machine import wait_until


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
    """Only `winner` plays cards."""
    winner.expect_phase("playing")
    score, tries = winner.look()["score"], itertools.count(1)

    def is_won():
        if winner.look()["score"] != score:
            return True
        make_a_play(winner, loser)
        # A player who never plays may sit on every card that the other needs.
        if next(tries) % 300 == 0 and loser.look()["left"][0] > 1:
            make_a_play(loser)
        return False

    wait_until(is_won, "the round to end")


def flip_until_a_card_fits(phone, partner):
    """Gives that card."""
    while not (places := playable(seen := phone.look())):
        make_a_play(phone, partner)
        wait_until(lambda: phone.look()["piles"] != seen["piles"], "a flip")
    return seen["hand"][places[0]]
