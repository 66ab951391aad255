"""The fields that every seat and spectator sees alike. Nothing here reads a card's face."""

from msgspec import Struct

from games.rules.pairs import Pair
from games.rules.round import SIDE_SIZE
from games.rules.ruleset import Ruleset
from games.table import forfeits, time_trial
from games.table.claims import OpenClaim, away_left, open_claim
from games.table.results import ClosedBy, CloseReason, MatchResult, RoundResult
from games.table.state import Phase, Seat, Table
from games.table.terms import Terms

FACE_DOWN = (None, None)


class SharedView(Struct, frozen=True):
    """docs/developing/protocol.md explains the fields."""

    version: int
    clock: int
    window: int
    phase: Phase
    match: int
    round: int
    score: Pair[int]
    series: Pair[int]
    flips: int
    depths: Pair[int]
    sides: Pair[int]
    left: Pair[int]
    asked: Pair[bool]
    until: int | None
    here: Pair[bool]
    ready: Pair[bool]
    links: Pair[int | None]
    claim: OpenClaim | None
    rounds: tuple[RoundResult, ...]
    result: MatchResult | None
    ready_next: Pair[bool]
    holding: Pair[bool]
    away_left: Pair[int | None]
    closed_by: ClosedBy | None
    close_reason: CloseReason | None
    held: Pair[int]
    rules: Ruleset
    terms: Terms
    one_match: bool
    ends_at: int | None


def shared_view(table: Table) -> SharedView:
    cards = table.cards
    first, second = table.seats
    held = table.recent_holds
    return SharedView(
        version=table.version,
        clock=table.clock,
        window=table.window,
        phase=table.phase,
        match=table.match,
        round=table.round,
        score=table.score,
        series=table.series,
        flips=cards.flips if cards else 0,
        depths=(len(cards.piles[0]), len(cards.piles[1])) if cards else (1, 1),
        sides=(len(cards.sides[0]), len(cards.sides[1])) if cards else (SIDE_SIZE, SIDE_SIZE),
        left=cards.left if cards else _left_without_a_deal(table),
        asked=cards.asked if cards else (False, False),
        until=table.until,
        here=(first.here, second.here),
        ready=(first.ready, second.ready),
        links=(_link_ms(first, held[0]), _link_ms(second, held[1])),
        claim=open_claim(table),
        rounds=table.rounds,
        result=table.result,
        ready_next=(first.ready_next, second.ready_next),
        holding=(first.holding, second.holding),
        away_left=(away_left(table, 0), away_left(table, 1)),
        closed_by=table.closed_by,
        close_reason=table.close_reason,
        held=held,
        rules=table.options.rules,
        terms=table.terms,
        one_match=table.one_match,
        ends_at=forfeits.ends_at(table),
    )


def _link_ms(seat: Seat, held: int) -> int | None:
    return None if seat.round_trip is None else seat.round_trip + held


def _left_without_a_deal(table: Table) -> Pair[int]:
    """A finished match that was rebuilt from SQL has no cards, only its rounds' results."""
    if table.result and table.rounds:
        return table.rounds[-1].left
    return time_trial.shares(table)
