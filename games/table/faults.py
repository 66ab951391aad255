"""Makes up for the server's own faults, before a command is applied."""

from collections.abc import Collection
from random import Random

from games.table.commands import Command, Excuse, Join, Lost
from games.table.machine import follow_clock, step
from games.table.state import Table


def make_up_for(
    table: Table,
    command: Command | None,
    wall_ms: int,
    lapsed: Collection[str],
    interrupted_at: float,
    rng: Random,
) -> Table:
    """`lapsed` are those of its seats' leases that have. `table` itself if there was no fault."""
    table = follow_clock(table, wall_ms)
    now, was_interrupted = wall_ms - table.opened_at, table.opened_at + table.clock < interrupted_at
    if was_interrupted and isinstance(command, Join):
        # A server can be killed and back, and its players too, before its old lease has lapsed.
        old = table.seats[command.seat].lease
        lapsed = [*lapsed, old] if old and old != command.lease else lapsed
    if lapsed:
        table = step(table, Lost(frozenset(lapsed)), now, rng).table
    if was_interrupted:
        # The table may not have been in any process's memory to be excused at the time.
        table = step(table, Excuse(stalling_too=True), now, rng).table
    return table
