"""What a spectator may see: an allow-list. It never reads a hand."""

from msgspec import Struct

from games.rules.cards import Card
from games.rules.pairs import Pair, other
from games.rules.round import SIDE_SIZE
from games.rules.ruleset import Ruleset
from games.table import forfeits
from games.table.claims import OpenClaim, away_left, open_claim
from games.table.results import ClosedBy, CloseReason, MatchResult, RoundResult
from games.table.state import COVERED, Phase, Table
from games.table.terms import Terms
from games.table.view import FACE_DOWN, left_without_a_deal, link_ms

CLOSE_RACE_MS = 250


class CloseRace(Struct, frozen=True):
    """Without the loser's card, which went back to their hand."""

    winner: int
    ms: int
    pile: int
    at: int
    """In the round's own time. It tells one race from the next."""


class PublicView(Struct, frozen=True, tag="state"):
    """Sent as it is to every spectator. docs/developing/protocol.md explains the fields."""

    version: int
    clock: int
    window: int
    phase: Phase
    seat: None
    match: int
    round: int
    score: Pair[int]
    series: Pair[int]
    flips: int
    piles: Pair[Card | None]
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
    rematch: Pair[bool]
    reactions: Pair[None]
    ready_next: Pair[bool]
    holding: Pair[bool]
    away_left: Pair[int | None]
    closed_by: ClosedBy | None
    close_reason: CloseReason | None
    held: Pair[int]
    rules: Ruleset
    terms: Terms
    proposals: Pair[Terms | None]
    one_match: bool
    ends_at: int | None
    watchers: int
    race: CloseRace | None


def public_view(table: Table) -> PublicView:
    deal = table.deal
    cards = deal.cards if deal else None
    face_up = deal is not None and not deal.face_down and table.phase not in COVERED
    first, second = table.seats
    held = (first.recent_hold(table.clock), second.recent_hold(table.clock))
    rematch = (False, False) if table.blocked else (first.rematch, second.rematch)
    return PublicView(
        version=table.version,
        clock=table.clock,
        window=table.window,
        phase=table.phase,
        seat=None,
        match=table.match,
        round=table.round,
        score=table.score,
        series=table.series,
        flips=cards.flips if cards else 0,
        piles=cards.tops if cards and face_up else FACE_DOWN,
        depths=(len(cards.piles[0]), len(cards.piles[1])) if cards else (1, 1),
        sides=(len(cards.sides[0]), len(cards.sides[1])) if cards else (SIDE_SIZE, SIDE_SIZE),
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
        # Never, or a player who watched their own table could tell that they had been blocked.
        reactions=(None, None),
        ready_next=(first.ready_next, second.ready_next),
        holding=(first.holding, second.holding),
        away_left=(away_left(table, 0), away_left(table, 1)),
        closed_by=table.closed_by,
        close_reason=table.close_reason,
        held=held,
        rules=table.options.rules,
        terms=table.terms,
        proposals=(first.proposal if rematch[0] else None, second.proposal if rematch[1] else None),
        one_match=table.one_match,
        ends_at=forfeits.ends_at(table),
        watchers=max((seat.watchers for seat in table.seats if seat.connection), default=0),
        race=_latest_close_race(table),
    )


def _latest_close_race(table: Table) -> CloseRace | None:
    """Skips a negative margin: there the later tap won, so there is no lead to show."""
    for race in reversed(table.deal.log.races if table.deal else ()):
        if 0 <= race.margin <= CLOSE_RACE_MS:
            return CloseRace(other(race.seat), race.margin, race.pile, race.at)
    return None
