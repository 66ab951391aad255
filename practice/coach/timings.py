"""How long each card took to play, and in what situation."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from games.rules.cards import JOKER
from practice.coach.screens import TAPS, Event, Screen


class Situation(StrEnum):
    """The values are stored."""

    FLIP = "flip"
    """The first tap after the deal or a flip, on a card that it turned up."""
    RUN = "run"
    """A card already in hand, on the card that the player has just played."""
    OTHER = "other"


class Timing(NamedTuple):
    ms: int
    rank: str
    on: str
    """The rank that it went on."""
    situation: Situation


def timings(screens: Sequence[Screen]) -> list[Timing]:
    """From when the move appeared, or from the tap before if that was later.

    A joker needs no looking, so a move with one is left out.
    """
    found = []
    last = screens[0]  # The latest flip or tap.
    for before, screen in pairwise(screens):
        if (move := screen.played) and JOKER not in (move.card[0], move.on[0]):
            appeared = before.appeared(move)
            situation = Situation.OTHER
            if last.event is Event.FLIP and appeared == last.at:
                situation = Situation.FLIP
            elif last.played and last.played.card == move.on and move.card in last.hand:
                situation = Situation.RUN
            ms = screen.at - max(appeared, last.at)
            found.append(Timing(ms, move.card[0], move.on[0], situation))
        if screen.event is Event.FLIP or screen.event in TAPS:
            last = screen
    return found
