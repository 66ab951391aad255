"""What a time trial changes at a table: its cards and its clock. See docs/developing/methods.md.

The player's time is the round's own clock, plus a penalty for each flip. The rest of the machine
calls these functions at any table, and each does nothing special unless it has a `solo`.
"""

from msgspec import Struct
from msgspec.structs import replace

from games.rules.pairs import Pair
from games.rules.round import Cards, Shuffle
from games.rules.time_trial import FLIP_PENALTY_MS, SHARES, deck, shuffler, splits
from games.table.state import Deal, Phase, Table

MAX_PAUSE_COST_MS = 5_000
"""Longer than five cards are worth thinking about, so a pause never pays."""
LATE_MS = 20
"""A card that lands later than this after its time was delayed by the server."""


class SoloView(Struct, frozen=True):
    ms: int
    flip_penalty: int = FLIP_PENALTY_MS


def view(table: Table) -> SoloView | None:
    if table.solo is None:
        return None
    if table.rounds or table.deal is None:
        return SoloView(table.rounds[-1].ms if table.rounds else 0)
    deal = table.deal
    if table.phase is Phase.COUNTDOWN and table.until is not None:
        table = replace(table, clock=table.until)  # It shows the time from which play will go on.
    now = table.clock if table.phase is Phase.PLAYING else deal.stopped_at + pause_cost(table, deal)
    return SoloView(now - deal.origin + FLIP_PENALTY_MS * deal.cards.flips)


def shares(table: Table) -> Pair[int]:
    return SHARES if table.solo else table.options.shares


def seeded_deck(table: Table) -> Cards | None:
    return deck(table.solo.seed) if table.solo else None


def seeded_shuffle(table: Table, deal: Deal) -> Shuffle | None:
    return shuffler(table.solo.seed, deal.cards.flips) if table.solo else None


def final_ms(table: Table, deal: Deal) -> int:
    """A run ends when its last card was tapped, and any other round when that card landed."""
    return splits(deal.log)[-1] if table.solo else table.clock - deal.origin


def is_given_up(table: Table, winner: int | None) -> bool:
    return bool(table.solo) and table.phase is Phase.PLAYING and winner != 0


def was_faulted(table: Table) -> bool:
    return bool(table.solo and table.solo.faulted)


def pause_cost(table: Table, deal: Deal) -> int:
    """How much of the pause so far counts as play."""
    counts = table.solo and table.solo.pause_counts
    return min(table.clock - deal.stopped_at, MAX_PAUSE_COST_MS) if counts else 0


def count_pause(table: Table) -> Table:
    """The player is about to stop the clock."""
    return _with(table, pause_counts=True) if table.phase is Phase.PLAYING else table


def resumed(table: Table) -> Table:
    return _with(table, pause_counts=False)


def note_fault(table: Table) -> Table:
    """The server has failed. Before the deal that costs nothing, and earns no second attempt."""
    is_running = table.deal and not table.result
    return _with(table, pause_counts=False, faulted=True) if is_running else table


def without_delay(table: Table, deal: Deal, stamp: int) -> Deal:
    """Takes the delay in applying the tap made at `stamp` off the clock."""
    if table.solo is None:
        return deal
    entries = deal.log.entries
    last_landed = deal.origin + (entries[-1].at if entries else 0)
    late = table.clock - max(stamp + table.window, last_landed)
    return replace(deal, origin=deal.origin + late) if late > LATE_MS else deal


def _with(table: Table, **changes: bool) -> Table:
    solo = table.solo and replace(table.solo, **changes)
    return table if solo == table.solo else replace(table, solo=solo)
