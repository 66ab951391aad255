"""The clock of a time trial. docs/developing/methods.md says why it runs as it does.

The round's own clock, plus a penalty for each flip, is the player's time.
"""

from msgspec import Struct
from msgspec.structs import replace

from games.rules.solo import FLIP_PENALTY_MS
from games.table.state import Deal, Phase, Table

MAX_PAUSE_COST_MS = 5_000
"""Longer than five cards are worth thinking about, so a pause never pays."""
LATE_MS = 20
"""A card that lands later than this after its time was kept waiting."""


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
    """One before the deal has cost nothing, so it earns no second attempt."""
    is_running = table.deal and not table.result
    return _with(table, pause_counts=False, faulted=True) if is_running else table


def without_delay(table: Table, deal: Deal, stamp: int) -> Deal:
    """Takes off the clock the time for which the tap made at `stamp` has been kept waiting."""
    if table.solo is None:
        return deal
    entries = deal.log.entries
    last_landed = deal.origin + (entries[-1].at if entries else 0)
    late = table.clock - max(stamp + table.window, last_landed)
    return replace(deal, origin=deal.origin + late) if late > LATE_MS else deal


def _with(table: Table, **changes: bool) -> Table:
    solo = table.solo and replace(table.solo, **changes)
    return table if solo == table.solo else replace(table, solo=solo)
