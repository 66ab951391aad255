"""How long each card took to play, and in what situation. Every reaction time comes from here."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from games.rules.cards import JOKER
from games.rules.log import RoundLog
from games.rules.screens import TAPS, Event, Screen, both_screens

MIN_PLAYS = 5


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


def timings(shown: Sequence[Screen]) -> list[Timing]:
    """From when the move appeared, or from the tap before if that was later.

    A joker needs no looking, so a move with one is left out.
    """
    found = []
    last = shown[0]  # The latest flip or tap.
    for before, screen in pairwise(shown):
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


def typical_reactions(log: RoundLog) -> list[int | None]:
    """Each seat's median, or None where it played too few cards to tell."""
    by_seat = ([timing.ms for timing in timings(shown)] for shown in both_screens(log))
    return [median_low(times) if len(times) >= MIN_PLAYS else None for times in by_seat]
