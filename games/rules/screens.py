"""A round as one player's screen showed it. No hidden card gets past this module.

The log is in the server's order, in which a tap lands one window after it was made. A screen shows
the player's own tap at once, and everything else when it lands.
"""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from games.rules.cards import Card
from games.rules.log import Asked, Entry, Played, RoundLog, replay
from games.rules.pairs import BOTH, Pair
from games.rules.round import HAND_SIZE, Hand, Round, moves
from games.rules.ruleset import Ruleset


class Event(Enum):
    FLIP = auto()
    """Both centre cards are new, as they also are at the deal."""
    PLAY = auto()
    ASK = auto()
    LOST_RACE = auto()
    DRAW = auto()
    OPPONENT = auto()


TAPS = (Event.PLAY, Event.ASK, Event.LOST_RACE)


class Move(NamedTuple):
    card: Card
    pile: int
    on: Card


class Screen(Struct, frozen=True):
    at: int
    event: Event
    """What brought this screen about."""
    played: Move | None
    hand: Hand
    tops: Pair[Card]
    since: dict[Card, int]
    """When each card that has been on show last appeared."""
    rules: Ruleset

    @property
    def moves(self) -> list[Move]:
        found = moves(self.hand, self.tops, self.rules)
        return [Move(card, pile, self.tops[pile]) for card, pile in found]

    def appeared(self, move: Move) -> int:
        return max(self.since[move.card], self.since[move.on])


class SeenRound(NamedTuple):
    """All that one player saw of a round."""

    screens: list[Screen]
    window: int


class _Change(Struct, frozen=True):
    at: int
    event: Event
    places: dict[int, Card | None]
    """The hand's five places, then the two centre piles."""
    played: Move | None = None


def as_seen_by(log: RoundLog, seat: int) -> SeenRound:
    return SeenRound(screens(log, seat), window(log))


def window(log: RoundLog) -> int:
    """The longest that a tap took to land. The log has a tap's own time only for a card played."""
    plays = (entry for entry in log.entries if isinstance(entry, Played))
    return max((max(0, play.at - play.stamp) for play in plays), default=0)


def screens(log: RoundLog, seat: int) -> list[Screen]:
    """In order of time, from the deal."""
    return _screens(log, list(replay(log)), seat)


def both_screens(log: RoundLog) -> list[list[Screen]]:
    """By seat, from one replay. Every round that is saved goes through this."""
    states = list(replay(log))
    return [_screens(log, states, seat) for seat in BOTH]


def _screens(log: RoundLog, states: list[tuple[Entry | None, Round]], seat: int) -> list[Screen]:
    places: list[Card | None] = [None] * (HAND_SIZE + 2)
    since: dict[Card, int] = {}
    shown = []
    for change in sorted(_changes(states, seat, window(log)), key=attrgetter("at")):
        since = since.copy()
        for place, card in change.places.items():
            places[place] = card
            if card:
                since[card] = change.at
        hand, tops = tuple(places[:HAND_SIZE]), (places[-2] or "", places[-1] or "")
        shown.append(Screen(change.at, change.event, change.played, hand, tops, since, log.rules))
    return shown


def _changes(states: list[tuple[Entry | None, Round]], seat: int, delay: int) -> Iterator[_Change]:
    dealt = _places(states[0][1], seat)
    yield _Change(0, Event.FLIP, dict(enumerate(dealt)))
    changed_at = [0] * len(dealt)
    for (_, before), (entry, after) in pairwise(states):
        assert entry
        if isinstance(entry, Played):
            top = HAND_SIZE + entry.pile
            if entry.seat != seat:
                changed_at[top] = max(changed_at[top], entry.at)
                yield _Change(changed_at[top], Event.OPPONENT, {top: entry.card})
                continue
            held = before.hands[seat].index(entry.card)
            # A script can stamp a tap before its cards were on show.
            tapped = max(min(entry.stamp, entry.at), changed_at[held], changed_at[top])
            move = Move(entry.card, entry.pile, before.piles[entry.pile][-1])
            yield _Change(tapped, Event.PLAY, {held: None, top: entry.card}, move)
            changed_at[top], changed_at[held] = tapped, max(tapped, entry.at)
            yield _Change(changed_at[held], Event.DRAW, {held: after.hands[seat][held]})
            continue
        if entry.seat == seat:
            tap = Event.ASK if isinstance(entry, Asked) else Event.LOST_RACE
            yield _Change(max(0, entry.at - delay), tap, {})
        if after.flips > before.flips:
            old, now = _places(before, seat), _places(after, seat)
            new = {place: card for place, card in enumerate(now) if card != old[place]}
            for place in new:
                changed_at[place] = max(changed_at[place], entry.at)
            yield _Change(max(changed_at[place] for place in new), Event.FLIP, new)


def _places(round_: Round, seat: int) -> tuple[Card | None, ...]:
    return *round_.hands[seat], *round_.tops
