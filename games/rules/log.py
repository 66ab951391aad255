"""The record of a round: its deck and its timed moves, enough to replay it card for card.

Times are milliseconds of play since the centre cards turned up; pauses do not count. Shuffles are
kept by their outcome, so a replay depends on no random generator.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from msgspec import Struct, convert

from games.rules import round as rules
from games.rules.cards import Card
from games.rules.pairs import Pair
from games.rules.round import Cards, Refusal, Round, Shuffle
from games.rules.ruleset import STANDARD, Ruleset

LOG_FORMAT = 1


class _Entry(Struct, frozen=True, array_like=True, gc=False):
    at: int
    seat: int


class Played(_Entry, frozen=True, tag="play"):
    card: Card
    pile: int
    stamp: int
    """When the player tapped. The card landed one window later, at `at`."""


class Asked(_Entry, frozen=True, tag="ask"):
    shuffles: tuple[Cards, ...] = ()
    """What each shuffle gave, if this request brought on a flip that needed any."""


class Beaten(_Entry, frozen=True, tag="beaten"):
    """`seat` lost a race for the top of `pile`."""

    card: Card
    pile: int
    margin: int
    """Negative if this tap was really the earlier one, and the race was put in the wrong order."""


Entry: TypeAlias = Played | Asked | Beaten


class RoundLog(Struct, frozen=True, gc=False):
    format: int
    deck: Cards
    shares: Pair[int]
    entries: tuple[Entry, ...] = ()
    rules: Ruleset = STANDARD

    @property
    def races(self) -> list[Beaten]:
        return [entry for entry in self.entries if isinstance(entry, Beaten)]


class BrokenLogError(ValueError):
    """The log holds a move that the rules refuse."""


class UnknownLogFormatError(BrokenLogError):
    """A later version wrote the log, and its entries may mean something else."""


def check_format(number: object) -> None:
    if number != LOG_FORMAT:
        raise UnknownLogFormatError(f"its format is {number}, and this version reads {LOG_FORMAT}")


def from_stored(stored: Any) -> RoundLog:
    """From a JSON column. The format is checked first, since a later one may not convert."""
    check_format(stored.get("format"))
    return convert(stored, RoundLog)


def ask_and_record(round_: Round, seat: int, shuffle: Shuffle) -> tuple[Round, tuple[Cards, ...]]:
    """Like `round.ask`, but also returns each shuffle's outcome, for an `Asked` entry."""
    outcomes: list[Cards] = []

    def recorded(cards: Sequence[Card]) -> Cards:
        outcomes.append(shuffle(cards))
        return outcomes[-1]

    return rules.ask(round_, seat, recorded), tuple(outcomes)


def replay(log: RoundLog) -> Iterator[tuple[Entry | None, Round]]:
    """The round as dealt, then as it stood after each entry."""
    check_format(log.format)
    round_ = rules.deal(log.deck, log.shares, log.rules)
    yield None, round_
    for entry in log.entries:
        round_ = _apply(round_, entry)
        yield entry, round_


def _apply(round_: Round, entry: Entry) -> Round:
    match entry:
        case Played(seat=seat, card=card, pile=pile):
            played = rules.play(round_, seat, card, pile, on=round_.tops[pile])
            if isinstance(played, Refusal):
                raise BrokenLogError(f"{card} at {entry.at} ms: {played}")
            return played
        case Asked(seat=seat, shuffles=shuffles):
            outcomes = list(shuffles)
            return rules.ask(round_, seat, lambda cards: _recorded_shuffle(cards, outcomes))
        case Beaten():
            return round_


def _recorded_shuffle(cards: Sequence[Card], outcomes: list[Cards]) -> Cards:
    if not outcomes or sorted(outcomes[0]) != sorted(cards):
        raise BrokenLogError("a shuffle is missing, or is of other cards")
    return outcomes.pop(0)
