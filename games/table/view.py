"""What a seat may see: an allow-list, and the only way that a hidden card reaches a player."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from games.rules.cards import Card
from games.rules.pairs import Pair, other, put
from games.rules.round import HAND_SIZE, SIDE_SIZE, Hand
from games.rules.ruleset import Ruleset
from games.table import forfeits, time_trial
from games.table.claims import OpenClaim, away_left, open_claim
from games.table.results import ClosedBy, CloseReason, MatchResult, RoundResult
from games.table.state import COVERED, Phase, Reaction, Seat, Table
from games.table.terms import Terms
from games.table.time_trial import SoloView

NO_HAND = (None,) * HAND_SIZE
FACE_DOWN = (None, None)


class View(Struct, frozen=True, tag="state"):
    """Sent as it is to a player's socket. docs/developing/protocol.md explains the fields."""

    version: int
    clock: int
    window: int
    phase: Phase
    seat: int
    match: int
    round: int
    score: Pair[int]
    series: Pair[int]
    flips: int
    piles: Pair[Card | None]
    depths: Pair[int]
    sides: Pair[int]
    hand: Hand
    left: Pair[int]
    asked: Pair[bool]
    until: int | None
    here: Pair[bool]
    ready: Pair[bool]
    links: Pair[int | None]
    claim: OpenClaim | None
    rounds: tuple[RoundResult, ...]
    result: MatchResult | None
    rematch: Pair[bool]
    reactions: Pair[Reaction | None]
    ready_next: Pair[bool]
    holding: Pair[bool]
    away_left: Pair[int | None]
    closed_by: ClosedBy | None
    held: Pair[int]
    rules: Ruleset
    goes_on: tuple[str | None, ...]
    terms: Terms
    proposals: Pair[Terms | None]
    one_match: bool
    ends_at: int | None
    watchers: int
    solo: SoloView | None
    close_reason: CloseReason | None


def view(table: Table, seat: int) -> View:
    cards = table.deal.cards if table.deal else None
    shown = None if table.deal and table.deal.face_down else cards
    if table.solo and table.phase in COVERED:
        shown = None  # The hand too, which could be studied.
    first, second = table.seats
    held = (first.recent_hold(table.clock), second.recent_hold(table.clock))
    rematch, reactions = (first.rematch, second.rematch), (first.reaction, second.reaction)
    if table.blocked:
        # A seat still sees its own reaction, so that nobody learns that they have been blocked.
        rematch, reactions = put(rematch, other(seat), False), put(reactions, other(seat), None)
    hand, rules = shown.hands[seat] if shown else NO_HAND, table.options.rules
    return View(
        version=table.version,
        clock=table.clock,
        window=table.window,
        phase=table.phase,
        seat=seat,
        match=table.match,
        round=table.round,
        score=table.score,
        series=table.series,
        flips=cards.flips if cards else 0,
        piles=shown.tops if shown and table.phase not in COVERED else FACE_DOWN,
        depths=(len(cards.piles[0]), len(cards.piles[1])) if cards else (1, 1),
        sides=(len(cards.sides[0]), len(cards.sides[1])) if cards else (SIDE_SIZE, SIDE_SIZE),
        hand=hand,
        left=cards.left if cards else left_without_a_deal(table),
        asked=cards.asked if cards else (False, False),
        until=table.until,
        here=(first.here, second.here),
        ready=(first.ready, second.ready),
        links=(link_ms(first, held[0]), link_ms(second, held[1])),
        claim=open_claim(table),
        rounds=table.rounds,
        result=table.result,
        rematch=rematch,
        reactions=reactions,
        ready_next=(first.ready_next, second.ready_next),
        holding=(first.holding, second.holding),
        away_left=(away_left(table, 0), away_left(table, 1)),
        closed_by=table.closed_by,
        held=held,
        rules=rules,
        goes_on=_goes_on(hand, rules),
        terms=table.terms,
        proposals=(first.proposal if rematch[0] else None, second.proposal if rematch[1] else None),
        one_match=table.one_match,
        ends_at=forfeits.ends_at(table),
        watchers=table.seats[seat].watchers,
        solo=time_trial.view(table),
        close_reason=table.close_reason,
    )


class Views:
    """Like `view`, but reuses the first seat's view of a state to build the second's."""

    def __init__(self) -> None:
        self._last: tuple[Table, View] | None = None

    def of(self, table: Table, seat: int) -> View:
        last, self._last = self._last, None
        if not (last and last[0] is table and table.deal) or table.blocked or table.solo:
            self._last = table, view(table, seat)
            return self._last[1]
        hand = NO_HAND if table.deal.face_down else table.deal.cards.hands[seat]
        goes_on, watchers = _goes_on(hand, last[1].rules), table.seats[seat].watchers
        return replace(last[1], seat=seat, hand=hand, goes_on=goes_on, watchers=watchers)


@lru_cache(maxsize=4096)
def _goes_on(hand: Hand, rules: Ruleset) -> tuple[str | None, ...]:
    return tuple([card and rules.goes_on(card) for card in hand])


def link_ms(seat: Seat, held: int) -> int | None:
    return None if seat.round_trip is None else seat.round_trip + held


def left_without_a_deal(table: Table) -> Pair[int]:
    """A finished match that was rebuilt from SQL has no cards, only its rounds' results."""
    if table.result and table.rounds:
        return table.rounds[-1].left
    return time_trial.shares(table)
