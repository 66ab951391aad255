"""Automatic claims and forfeits at a table with `absence_forfeits`, which others wait for."""

from msgspec.structs import replace

from games.rules.pairs import BOTH, other
from games.table import phases
from games.table.claims import OpenClaim, open_claim
from games.table.results import ClosedBy, Ending, WonBy
from games.table.state import IN_MATCH, Phase, Table

KEPT_WAITING_MS = 3_600_000
"""The longest wait, in case the host never ends it."""


def running_claim(table: Table) -> OpenClaim | None:
    """The claim that the table will make for its player."""
    return open_claim(table) if table.absence_forfeits else None


def ends_at(table: Table) -> int | None:
    """When the match will be given up if nothing happens."""
    is_waiting = table.phase in (Phase.WAITING, *IN_MATCH) and table.until is None
    if table.absence_forfeits and is_waiting and not is_kept_waiting(table):
        return table.active_at + table.pace.idle
    return None


def is_kept_waiting(table: Table) -> bool:
    return table.kept_waiting and table.phase is Phase.WAITING


def keep_waiting(table: Table, on: bool) -> Table:
    """Turning it off leaves at least half of the usual wait, so that players see a countdown."""
    if table.phase is not Phase.WAITING or table.kept_waiting == on:
        return table
    active_at = max(table.active_at, table.clock - table.pace.idle // 2)
    return replace(table, kept_waiting=on, active_at=active_at)


def award(table: Table, claim: OpenClaim) -> Table:
    """Someone who has not made one move in the round is not there, and loses the whole match."""
    deal = table.deal
    if claim.prize == "match" or deal is None:
        return phases.end_match(table, claim.seat, Ending.CLAIMED)
    if any(entry.seat == other(claim.seat) for entry in deal.log.entries):
        return phases.end_round(table, deal, claim.seat, WonBy.CLAIM)
    return phases.end_match(table, claim.seat, Ending.FORFEITED)


def give_up(table: Table) -> Table:
    """Nothing has happened for too long. If only one seat was ready to play, it wins."""
    waiting = [seat for seat in BOTH if table.seats[seat].can_play and table.seats[seat].ready]
    if len(waiting) != 1 or table.phase is Phase.OVER:
        return phases.close(table, by=ClosedBy.IDLE)
    how = Ending.FORFEITED if table.phase is Phase.WAITING else Ending.CLAIMED
    return phases.end_match(table, waiting[0], how)
