"""All that a table knows, hidden cards included. Only `view` may show any of it to a player.

Times are the table's own: milliseconds since `opened_at`. States are stored as arrays, so a new
field goes last, has a default and raises `codec.STATE_VERSION`. Frozen values can form no cycle, so
those that every move makes are hidden from the garbage collector.
"""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from games.rules.log import RoundLog
from games.rules.pairs import Pair, put
from games.rules.round import Round
from games.rules.score import Options, tally
from games.table.commands import Emote, Flip, Play, Rematch
from games.table.reflexes import Reflexes
from games.table.results import ClosedBy, CloseReason, MatchResult, Record, RoundResult
from games.table.terms import Level, Terms
from games.table.timing import MAX_ALLOWANCE_MS


class Phase(StrEnum):
    WAITING = "waiting"
    COUNTDOWN = "countdown"
    PLAYING = "playing"
    PAUSED = "paused"
    BETWEEN = "between"
    OVER = "over"
    CLOSED = "closed"


IN_MATCH = frozenset({Phase.COUNTDOWN, Phase.PLAYING, Phase.PAUSED, Phase.BETWEEN})
COVERED = frozenset({Phase.WAITING, Phase.COUNTDOWN, Phase.PAUSED})
HICCUP_SHOWN_MS = 10_000


class Pace(Struct, frozen=True, array_like=True):
    countdown: int = 3_000
    intermission: int = 4_000
    away: int = 60_000
    stall: int = 30_000
    idle: int = 600_000


class Reaction(Struct, frozen=True):
    emote: Emote
    at: int


class Hiccup(Struct, frozen=True, array_like=True):
    """A link's longest recent lag spike."""

    ms: int
    at: int


class Plan(Struct, frozen=True, array_like=True):
    """What a bot means to do, and when it will tap."""

    command: Play | Flip | Rematch
    stamp: int


class Mind(Struct, frozen=True, array_like=True):
    """What a bot remembers between steps."""

    plan: Plan | None = None
    seen_hand: tuple[str | None, ...] = ()
    seen_request: bool = False


class Seat(Struct, frozen=True, array_like=True, gc=False):
    bot: Level | None = None
    mind: Mind = Mind()
    connection: str | None = None
    lease: str | None = None
    ready: bool = False
    rematch: bool = False
    round_trip: int | None = None
    allowance: int = 0
    away_ms: int = 0
    """How long this seat has kept the other waiting in this match."""
    reaction: Reaction | None = None
    walked_off: bool = False
    """Away because the player left or their link dropped, and not through a server fault."""
    holding: bool = False
    """Has asked for a moment."""
    ready_next: bool = False
    """Has tapped Ready between rounds."""
    held_ms: int = 0
    """The lag credit that its link has been granted in this round."""
    hiccup: Hiccup | None = None
    blocked: bool = False
    """Its socket knows of a block between the two players, whichever of them made it."""
    proposal: Terms | None = None
    """The other terms on which it has asked for a rematch. It counts only with `rematch`."""
    watchers: int = 0
    """How many spectators its socket knows of."""
    empty: bool = False
    """The other seat plays alone, and never waits for this one."""
    hints: bool = False
    """Its page lights up the cards that fit."""
    hinted: bool = False
    """It has done so during play in this round."""
    reflexes: Reflexes | None = None
    """Makes the bot a player's twin. `bot` then says only that it is a bot."""
    grace_ms: int = 0
    """After a handover, how much longer it may keep the other waiting at no cost."""
    signing_up: int | None = None
    """Until when its player, who has gone to make an account, is expected back."""

    @property
    def level(self) -> Level | None:
        """A twin has none, and a rematch cannot give it one."""
        return None if self.reflexes else self.bot

    @property
    def is_person(self) -> bool:
        return self.bot is None and not self.empty

    @property
    def here(self) -> bool:
        return self.connection is not None or not self.is_person

    def recent_hold(self, clock: int) -> int:
        hiccup = self.hiccup
        return hiccup.ms if hiccup and clock - hiccup.at < HICCUP_SHOWN_MS else 0

    @property
    def can_play(self) -> bool:
        return self.here and not self.holding


class Resume(Struct, frozen=True, array_like=True):
    """The shorter countdown that ends a handover's pause, if both are back `by` then."""

    by: int
    countdown: int


class Deal(Struct, frozen=True, array_like=True, gc=False):
    """The cards on the table, and the round's own clock, which stands still outside play."""

    cards: Round
    log: RoundLog
    origin: int
    """The table time that counts as the round's time zero. Each pause moves it on."""
    stopped_at: int
    face_down: bool = False
    """The match ended while the cards were covered, and they stay so."""
    excused_at: int = 0
    """The round's time at the server's last fault. Stalling is counted from there."""
    resume: Resume | None = None


class Solo(Struct, frozen=True, array_like=True):
    """What a time trial adds to its table: see `games.table.time_trial`."""

    seed: str
    pause_counts: bool = False
    """The player stopped the clock, and the server did not."""
    faulted: bool = False
    """There has been a server fault during this run."""


class Table(Struct, frozen=True, array_like=True, gc=False):
    opened_at: int
    """Milliseconds since 1970."""
    seats: Pair[Seat]
    options: Options = Options()
    pace: Pace = Pace()
    version: int = 0
    clock: int = 0
    active_at: int = 0
    phase: Phase = Phase.WAITING
    until: int | None = None
    match: int = 1
    round: int = 1
    series: Pair[int] = (0, 0)
    rounds: tuple[RoundResult, ...] = ()
    result: MatchResult | None = None
    deal: Deal | None = None
    unsaved: tuple[Record, ...] = ()
    closed_by: ClosedBy | None = None
    one_match: bool = False
    """There is no rematch."""
    absence_forfeits: bool = False
    """Others are waiting for the result, so the table itself acts when a time limit runs out."""
    solo: Solo | None = None
    close_reason: CloseReason | None = None
    kept_waiting: bool = False
    """The room's host is there, and will decide how long to wait for the first deal."""

    @property
    def cards(self) -> Round | None:
        return self.deal.cards if self.deal else None

    @property
    def score(self) -> Pair[int]:
        return tally(result.winner for result in self.rounds)

    @property
    def terms(self) -> Terms:
        return Terms.of(self.options, self.seats[1].level)

    @property
    def window(self) -> int:
        if self.solo:
            return MAX_ALLOWANCE_MS  # So that a new card shows as soon on any link as on any other.
        return max(self.seats[0].allowance, self.seats[1].allowance)

    @property
    def recent_holds(self) -> Pair[int]:
        return self.seats[0].recent_hold(self.clock), self.seats[1].recent_hold(self.clock)

    @property
    def leases(self) -> list[str]:
        return [seat.lease for seat in self.seats if seat.lease]

    @property
    def both_here(self) -> bool:
        return self.seats[0].here and self.seats[1].here

    @property
    def both_can_play(self) -> bool:
        return self.both_here and not (self.seats[0].holding or self.seats[1].holding)

    @property
    def blocked(self) -> bool:
        return self.seats[0].blocked or self.seats[1].blocked

    @property
    def is_finished(self) -> bool:
        """Closed, with nothing left to save: the store can forget it."""
        return self.phase is Phase.CLOSED and not self.unsaved

    def with_seat(self, index: int, **changes: object) -> "Table":
        return replace(self, seats=put(self.seats, index, replace(self.seats[index], **changes)))

    def with_seats(self, **changes: object) -> "Table":
        return self.with_seat(0, **changes).with_seat(1, **changes)


def seat_for(bot: Level | None) -> Seat:
    return Seat(bot=bot, ready=bot is not None)


def twin_seat(reflexes: Reflexes) -> Seat:
    return replace(seat_for(Level.CASUAL), reflexes=reflexes)


def fresh_version(clock: int) -> int:
    """A version above any that the table can have reached by `clock`, even in states since lost."""
    return 10 * clock
