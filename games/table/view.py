"""What a seat may see: an allow-list, and the only way that a hidden card reaches a player."""

from functools import lru_cache

from msgspec.structs import asdict, replace

from games.rules.cards import Card
from games.rules.pairs import Pair, other, put
from games.rules.round import HAND_SIZE, Hand
from games.rules.ruleset import Ruleset
from games.table import time_trial
from games.table.shared_view import FACE_DOWN, SharedView, shared_view
from games.table.state import COVERED, Reaction, Table
from games.table.terms import Terms
from games.table.time_trial import SoloView

NO_HAND = (None,) * HAND_SIZE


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
