"""How rounds and matches end, and the records of it that wait to be written to SQL."""

from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct

from games.rules.log import RoundLog
from games.rules.pairs import Pair
from games.table.terms import Terms


class WonBy(StrEnum):
    CARDS = "cards"
    CLAIM = "claim"


class Ending(StrEnum):
    PLAYED = "played"
    RESIGNED = "resigned"
    CLAIMED = "claimed"
    FORFEITED = "forfeited"
    ABANDONED = "abandoned"


class ClosedBy(StrEnum):
    """Why a table closed."""

    IDLE = "idle"
    STAFF = "staff"
    PLAYER = "player"
    """One of the two called the game off or started another, or there is a `CloseReason`."""
    ACCOUNT_GONE = "account_gone"


class CloseReason(StrEnum):
    """Why an arranged table was closed by whoever arranged it."""

    LEFT = "left"
    REMOVED = "removed"
    BREAK = "break"
    NO_SHOW = "no_show"
    PAUSED = "paused"
    ENDED = "ended"
    TIME_UP = "time_up"
    CALLED_OFF = "called_off"


class RoundResult(Struct, frozen=True):
    winner: int
    how: WonBy
    left: Pair[int]
    ms: int
    closest_ms: int | None


class MatchResult(Struct, frozen=True):
    winner: int | None
    how: Ending


class _Record(Struct, frozen=True, array_like=True):
    """Each kind is stored with its tag, which must stay the same if the class is renamed."""

    version: int
    """The table's version when this was recorded."""
    at: int
    """Milliseconds since 1970."""


class MatchStarted(_Record, frozen=True, tag="MatchStarted"):
    match: int
    new_terms: Terms | None = None
    """Set when they differ from the last match's."""


class RoundEnded(_Record, frozen=True, tag="RoundEnded"):
    match: int
    number: int
    result: RoundResult
    flips: int
    round_trips: Pair[int | None]
    log: RoundLog
    held_ms: Pair[int] = (0, 0)
    hinted: Pair[bool] = (False, False)


class MatchEnded(_Record, frozen=True, tag="MatchEnded"):
    match: int
    result: MatchResult
    faulted: bool = False
    """It was a time trial, with a server fault at some point."""


class TableClosed(_Record, frozen=True, tag="TableClosed"):
    by: ClosedBy | None = None


Record: TypeAlias = MatchStarted | RoundEnded | MatchEnded | TableClosed
