"""A server that is told to stop gives up its seats, for their players to take again on another."""

from msgspec.structs import replace

from games.rules.pairs import BOTH
from games.table import phases, time_trial
from games.table.commands import HandOver
from games.table.presence import RETURN_MS
from games.table.state import Phase, Resume, Table

COUNTDOWN_MS = 500
"""Enough to put a thumb back over cards that were on show a moment ago."""
REMEMBERED_MS = 3_000
"""After a longer pause the players have looked away, and get the whole countdown."""


def hand_over(table: Table, command: HandOver, last_change: int) -> Table:
    if table.seats[command.seat].connection != command.connection:
        return table
    table = _plan_resume(time_trial.note_fault(table))
    table = table.with_seat(command.seat, connection=None, lease=None, blocked=False)
    for seat in BOTH:
        # A player who was already away may also need time to find the new server.
        if not table.seats[seat].here:
            table = table.with_seat(seat, grace_ms=RETURN_MS)
    # No tap made after the stamp lands, so the round's clock stops there.
    since = min(max(command.stamp, last_change), table.clock)
    return phases.pause(replace(table, active_at=table.clock), since)


def _plan_resume(table: Table) -> Table:
    if table.deal is None or table.phase not in (Phase.PLAYING, Phase.COUNTDOWN):
        return table
    unfinished = 0 if table.until is None else table.until - table.clock
    resume = Resume(table.clock + REMEMBERED_MS, max(unfinished, COUNTDOWN_MS))
    return replace(table, deal=replace(table.deal, resume=resume))
