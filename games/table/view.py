"""The one way out for a table's secrets: what a seat may see, built up field by field."""

from msgspec import Struct

from games.rules.cards import Card
from games.rules.pairs import Pair
from games.rules.round import HAND_SIZE, SIDE_SIZE, Hand
from games.table.claims import OpenClaim, open_claim
from games.table.results import MatchResult, RoundResult
from games.table.state import COVERED, Phase, Reaction, Table

NO_HAND = (None,) * HAND_SIZE
FACE_DOWN = (None, None)


class View(Struct, frozen=True, tag="state"):
    """Sent as it is to a player's socket. docs/protocol.md explains the fields."""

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


def view(table: Table, seat: int) -> View:
    cards = table.deal.cards if table.deal else None
    first, second = table.seats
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
        piles=cards.tops if cards and table.phase not in COVERED else FACE_DOWN,
        depths=(len(cards.piles[0]), len(cards.piles[1])) if cards else (1, 1),
        sides=(len(cards.sides[0]), len(cards.sides[1])) if cards else (SIDE_SIZE, SIDE_SIZE),
        hand=cards.hands[seat] if cards else NO_HAND,
        left=cards.left if cards else table.options.shares,
        asked=cards.asked if cards else (False, False),
        until=table.until,
        here=(first.here, second.here),
        ready=(first.ready, second.ready),
        links=(first.round_trip, second.round_trip),
        claim=open_claim(table),
        rounds=table.rounds,
        result=table.result,
        rematch=(first.rematch, second.rematch),
        reactions=(first.reaction, second.reaction),
    )
