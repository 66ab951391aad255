"""What a seat may see: an allow-list, and the only way that a hidden card reaches a player."""

from functools import lru_cache
from typing import TypeAlias

from msgspec.structs import asdict, replace

from games.rules.cards import Card
from games.rules.pairs import Pair, other, put
from games.rules.round import HAND_SIZE, Hand
from games.rules.ruleset import Ruleset
from games.table import time_trial
from games.table.claims import open_claim
from games.table.shared_view import FACE_DOWN, SharedView, shared_view
from games.table.state import COVERED, Phase, Reaction, Table
from games.table.terms import Terms
from games.table.time_trial import SoloView

NO_HAND = (None,) * HAND_SIZE

PairRecord: TypeAlias = tuple[int, int, int]
"""Each seat's wins, and the draws."""


class View(SharedView, frozen=True, tag="state"):
    """Sent as it is to a player's socket."""

    seat: int
    piles: Pair[Card | None]
    hand: Hand
    rematch: Pair[bool]
    reactions: Pair[Reaction | None]
    goes_on: tuple[str | None, ...]
    proposals: Pair[Terms | None]
    watchers: int
    solo: SoloView | None
    signing_up: Pair[int | None]
    record: PairRecord | None = None
    """The seat's socket adds it, since a table knows nothing of other tables."""


def view(table: Table, seat: int) -> View:
    shown = table.deal.cards if table.deal and not table.deal.face_down else None
    if table.solo and table.phase in COVERED:
        shown = None  # The hand too, which could be studied.
    first, second = table.seats
    rematch, reactions = (first.rematch, second.rematch), (first.reaction, second.reaction)
    if table.blocked:
        # A seat still sees its own reaction, so that nobody learns that they have been blocked.
        rematch, reactions = put(rematch, other(seat), False), put(reactions, other(seat), None)
    hand, rules = shown.hands[seat] if shown else NO_HAND, table.options.rules
    return View(
        **asdict(shared_view(table)),
        seat=seat,
        piles=shown.tops if shown and table.phase not in COVERED else FACE_DOWN,
        hand=hand,
        rematch=rematch,
        reactions=reactions,
        goes_on=_goes_on(hand, rules),
        proposals=(first.proposal if rematch[0] else None, second.proposal if rematch[1] else None),
        watchers=table.seats[seat].watchers,
        solo=time_trial.view(table),
        signing_up=(first.signing_up, second.signing_up),
    )


def view_after(before: Table, seen: View, table: Table) -> View:
    """As `view`, for the seat whose view of `before` was `seen`. Most states only move cards."""
    is_same_round = table.phase is before.phase is Phase.PLAYING and table.rounds is before.rounds
    if not (table.deal and is_same_round and table.seats is before.seats):
        return view(table, seen.seat)
    if table.solo or table.absence_forfeits or seen.held != table.recent_holds:
        return view(table, seen.seat)  # It shows something that changes with the time.
    cards = table.deal.cards
    hand, piles, sides = cards.hands[seen.seat], cards.piles, cards.sides
    return replace(
        seen,
        version=table.version,
        clock=table.clock,
        flips=cards.flips,
        depths=(len(piles[0]), len(piles[1])),
        sides=(len(sides[0]), len(sides[1])),
        left=cards.left,
        asked=cards.asked,
        claim=open_claim(table) if True in cards.asked else None,
        piles=cards.tops,
        hand=hand,
        goes_on=seen.goes_on if hand is seen.hand else _goes_on(hand, seen.rules),
    )


@lru_cache(maxsize=4096)
def _goes_on(hand: Hand, rules: Ruleset) -> tuple[str | None, ...]:
    return tuple([card and rules.goes_on(card) for card in hand])
