"""Every command that a table takes. People and bots use the same commands."""

from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct

from games.rules.cards import Card
from games.table.results import ClosedBy, CloseReason
from games.table.terms import Terms


class Emote(StrEnum):
    NICE = "nice"
    WOW = "wow"
    OOPS = "oops"
    CLOSE = "close"
    AGAIN = "again"


class _Command(Struct, frozen=True, array_like=True, tag=True):
    """A bot's plan is stored with its command's tag, so those tags must not change."""


class _SeatCommand(_Command, frozen=True):
    seat: int


class Play(_SeatCommand, frozen=True, tag="Play"):
    card: Card
    pile: int
    on: Card
    stamp: int
    lost: int = 0
    """How much sooner it was tapped than `stamp`, if its link held it too long to make up for."""


class Flip(_SeatCommand, frozen=True, tag="Flip"):
    flips: int
    stamp: int | None = None


class Ready(_SeatCommand, frozen=True):
    pass


class Hold(_SeatCommand, frozen=True):
    """Ask for a moment. It counts as time away until `CarryOn`."""


class CarryOn(_SeatCommand, frozen=True):
    """End this seat's hold. Between rounds, also say that it is ready for the next deal."""


class Rematch(_SeatCommand, frozen=True, tag="Rematch"):
    """A match starts once both seats have asked for the same terms. None is those of the last."""

    terms: Terms | None = None


class SignUp(_SeatCommand, frozen=True):
    """After a match, the player is about to leave the page to make an account, and come back."""


class Claim(_SeatCommand, frozen=True):
    pass


class Resign(_SeatCommand, frozen=True):
    pass


class React(_SeatCommand, frozen=True):
    emote: Emote


class Join(_SeatCommand, frozen=True):
    """A socket takes the seat, from any that held it before."""

    connection: str
    lease: str
    """The lease of the process that holds the socket. When that lapses, the seat is `Lost`."""
    blocked: bool = False
    """As in `Blocked`, so that the block applies from the socket's first state."""


class Leave(_SeatCommand, frozen=True):
    """A socket closed or fell silent."""

    connection: str


class HandOver(_SeatCommand, frozen=True):
    """The socket's server is stopping. Its player will sit down again on another."""

    connection: str
    stamp: int


class Measured(_SeatCommand, frozen=True):
    round_trip: int
    allowance: int


class Held(_SeatCommand, frozen=True):
    """The seat's link held a tap, or kept the other's waiting, this long beyond its allowance."""

    ms: int
    granted: int
    """The credit that it was granted, which is none for a hold that was too long."""


class Blocked(_SeatCommand, frozen=True):
    """The seat's socket has learnt that one player has blocked the other, or no longer does."""

    blocked: bool


class Watched(_SeatCommand, frozen=True):
    """The seat's socket has learnt that the table has this many spectators."""

    watchers: int


class Hints(_SeatCommand, frozen=True):
    """The seat's page has begun or ceased to light up the cards that fit."""

    on: bool


class Lost(_Command, frozen=True):
    """The processes with these leases have died. The time since counts against nobody."""

    leases: frozenset[str]


class Excuse(_Command, frozen=True):
    """The server cannot seat anyone just now, so time away is not counted."""

    stalling_too: bool = False
    """Nobody could play a card either."""


class Resend(_Command, frozen=True):
    """Changes only the version, so that a socket can send what it adds to a state."""


class Tick(_Command, frozen=True):
    """Do the one thing that is due, if there is one."""


class Saved(_Command, frozen=True):
    """SQL holds every record that the table had made by this version."""

    version: int


class KeepWaiting(_Command, frozen=True):
    """While it is on, nobody forfeits an arranged match that has not been dealt."""

    on: bool


class Close(_Command, frozen=True):
    """Close the table. A match in play is abandoned, or forfeited by the seat named."""

    forfeited_by: int | None = None
    by: ClosedBy = ClosedBy.STAFF
    reason: CloseReason | None = None


Command: TypeAlias = (
    Play
    | Flip
    | Ready
    | Hold
    | CarryOn
    | Rematch
    | SignUp
    | Claim
    | Resign
    | React
    | Join
    | Leave
    | HandOver
    | Measured
    | Held
    | Blocked
    | Watched
    | Hints
    | Lost
    | Excuse
    | Resend
    | Tick
    | Saved
    | KeepWaiting
    | Close
)
