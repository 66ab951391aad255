"""A round as one player's screen showed it. No hidden card gets past this module.

The log is in the server's order, in which a tap lands one window after it was made. A screen shows
the player's own tap at once, and everything else when it lands.
"""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from games.rules.cards import Card
from games.rules.log import Asked, Beaten, Played, RoundLog, replay
from games.rules.pairs import Pair
from games.rules.round import HAND_SIZE, Hand, moves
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


class Screen(NamedTuple):
    at: int
    event: Event
    """What brought this screen about."""
    played: Move | None
    hand: Hand
    tops: Pair[Card]
    since: dict[Card, int]
    """When each of those cards appeared."""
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


class _Change(NamedTuple):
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
    places: dict[int, Card | None] = {}
    since: dict[Card, int] = {}
    shown = []
    for at, event, changed, played in sorted(_changes(log, seat), key=lambda change: change.at):
        places |= changed
        arrived = {card: at for card in changed.values() if card}
        since = {card: arrived.get(card, since.get(card, at)) for card in places.values() if card}
        *hand, left, right = places.values()
        tops = left or "", right or ""
        shown.append(Screen(at, event, played, tuple(hand), tops, since, log.rules))
    return shown


def _changes(log: RoundLog, seat: int) -> Iterator[_Change]:
    states = [(entry, (*r.hands[seat], *r.tops), r.flips) for entry, r in replay(log)]
    yield _Change(0, Event.FLIP, dict(enumerate(states[0][1])))
    delay, changed_at = window(log), [0] * len(states[0][1])
    for (_, before, flips), (entry, after, flips_after) in pairwise(states):
        if entry is None:
            continue
        new = {place: card for place, card in enumerate(after) if card != before[place]}
        event = Event.FLIP if flips_after > flips else Event.OPPONENT
        match entry:
            case Played(card=card, pile=pile) if entry.seat == seat:
                held, top = before.index(card), HAND_SIZE + pile
                # A script can stamp a tap before its cards were on show.
                tapped = max(min(entry.stamp, entry.at), changed_at[held], changed_at[top])
                move = Move(card, pile, before[top] or "")
                yield _Change(tapped, Event.PLAY, {held: None, top: card}, move)
                changed_at[held] = changed_at[top] = tapped
                new, event = {held: after[held]}, Event.DRAW
            case Asked() | Beaten() if entry.seat == seat:
                tap = Event.ASK if isinstance(entry, Asked) else Event.LOST_RACE
                yield _Change(max(0, entry.at - delay), tap, {})
        if new:
            for place in new:
                changed_at[place] = max(changed_at[place], entry.at)
            yield _Change(max(changed_at[place] for place in new), event, new)
