"""Simulated players, who read the screen and touch it."""

import itertools

from games.rules.cards import fits
from tests.support.idle_player import IdlePlayer
from tests.support.machine import wait_until
from tests.support.players import play_until

MAX_ROUND_S = 150

_taps = itertools.count()


def playable(seen):
    """The places in the hand whose cards fit."""
    tops = [top for top in seen["piles"] if top]
    return [p for p, card in enumerate(seen["hand"]) if card and any(fits(card, t) for t in tops)]


def make_a_play(phone, partner=None, seen=None):
    """Tap a card that fits, or else ask for a flip, which `partner` agrees to."""
    seen = seen or phone.look()
    if seen["phase"] != "playing":
        return
    if places := playable(seen):
        # In turn, because a place that has just been refilled takes no tap.
        phone.tap(seen["places"][places[next(_taps) % len(places)]])
    elif sum(map(bool, seen["hand"])) == min(5, seen["left"][0]):
        if not seen["asked"]:
            phone.tap(seen["flip"])
        if partner:
            partner.ask_to_flip()


def play_until_both_have_played(phone):
    """Against a bot."""
    phone.expect_phase("playing")

    def have_both_played():
        make_a_play(phone)
        return max(phone.look()["left"]) < 20

    wait_until(have_both_played, "a card from each player", MAX_ROUND_S)


def win_round(winner, loser):
    """`loser` plays only to let `winner` go on."""
    winner.expect_phase("playing")
    score, idle = winner.look()["score"], IdlePlayer()

    def is_won():
        if (seen := winner.look()).get("score") != score:
            return True
        if playable(seen) or not _helps(loser, idle, seen):
            make_a_play(winner, loser, seen)
        return False

    wait_until(is_won, "the round to end", MAX_ROUND_S)


async def win_a_round_and_resign(winner, loser, table):
    """Two visitors, on sockets alone: the quick way to a past for a page to show."""
    players = [await visitor.sit(table) for visitor in (winner, loser)]
    await play_until(lambda state: sum(state["score"]) == 1, *players)
    await players[0].send("resign")
    await players[0].until(phase="over")
    for player in players:
        await player.close()


def flip_until_a_card_fits(phone, partner):
    """Gives that card."""
    idle = IdlePlayer()
    while not (places := playable(seen := phone.look())):
        wait_until(lambda: partner.look()["piles"] == seen["piles"], "both screens to agree")
        if not _helps(partner, idle, seen):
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
            phone.tap(seen["flip"])
    return False


def _helps(phone, idle, opponent_sees):
    """Plays a card if an idle player now would, and says whether it did."""
    if not idle.should_play(opponent_sees["piles"], *opponent_sees["left"][::-1]):
        return False
    seen = phone.look()
    # By its own screen, which knows of a card that is still on its way to the other.
    if seen["phase"] != "playing" or not playable(seen) or seen["left"][0] == 1:
        return False
    make_a_play(phone, seen=seen)
    return True
