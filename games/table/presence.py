"""Who is at the table: sitting down, leaving, asking for a moment, and what each costs."""

from msgspec.structs import replace

from games.rules.pairs import BOTH, other
from games.table import forfeits, phases, time_trial
from games.table.claims import absent_seat, away_left
from games.table.state import COVERED, IN_MATCH, Phase, Table, fresh_version

RETURN_MS = 10_000
"""Long enough for a page to notice that the server is back."""
SIGN_UP_MS = 300_000


def join(table: Table, seat: int, connection: str, lease: str) -> Table:
    if table.seats[seat].walked_off and not table.seats[seat].holding:
        table = _charge_for_countdown(table, seat)
    table = table.with_seat(seat, connection=connection, lease=lease, walked_off=False)
    table = table.with_seat(seat, away_ms=max(0, table.seats[seat].away_ms), grace_ms=0)
    table = table.with_seat(seat, signing_up=None)
    if table.absence_forfeits and table.phase is Phase.WAITING:
        return table  # Or reloading would put off the forfeit for ever.
    return replace(table, active_at=table.clock)


def leave(table: Table, seat: int, connection: str) -> Table:
    if table.seats[seat].connection != connection:
        return table
    return _vacate(
        time_trial.count_pause(table).with_seat(seat, walked_off=True), seat, table.clock
    )


def sign_up(table: Table, seat: int) -> Table:
    if table.phase is not Phase.OVER or table.one_match:
        return table
    table = table.with_seat(seat, signing_up=table.clock + SIGN_UP_MS)
    return replace(table, active_at=table.clock)


def count_absence(table: Table, seat: int, ms: int) -> Table:
    absent = table.seats[seat]
    free = min(ms, absent.grace_ms)
    return table.with_seat(
        seat, away_ms=absent.away_ms + ms - free, grace_ms=absent.grace_ms - free
    )


def lose(table: Table, leases: frozenset[str], since: int) -> Table:
    for seat in BOTH:
        if table.seats[seat].lease in leases:
            table = _vacate(time_trial.note_fault(table), seat, since)
            version = max(table.version, fresh_version(table.clock))
            table = _allow_for_return(replace(table, version=version, active_at=table.clock), seat)
    return table


def excuse(table: Table, *, stalling_too: bool) -> Table:
    if table.solo:
        return time_trial.note_fault(table)
    if forfeits.ends_at(table) is not None or forfeits.is_kept_waiting(table):
        table = replace(table, active_at=table.clock)
    if stalling_too:
        table = _excuse_stall(table)
    absent = absent_seat(table)
    # A player who asked for a moment is still connected, so a database outage is no excuse.
    if absent is None or (table.seats[absent].here and not stalling_too):
        return table
    return table.with_seat(absent, away_ms=min(0, table.seats[absent].away_ms), walked_off=False)


def hold(table: Table, seat: int) -> Table:
    """Not in the middle of a round against a person."""
    mid_round = table.phase is Phase.PLAYING and table.seats[other(seat)].is_person
    if table.phase not in IN_MATCH or mid_round:
        return table
    if not table.seats[seat].can_play or away_left(table, seat) == 0:
        return table
    table = time_trial.count_pause(table)
    table = phases.pause(table.with_seat(seat, holding=True, ready_next=False), table.clock)
    return replace(table, until=None, active_at=table.clock)


def carry_on(table: Table, seat: int) -> Table:
    ready_next = table.phase is Phase.BETWEEN
    if not table.seats[seat].holding and table.seats[seat].ready_next == ready_next:
        return table
    if table.seats[seat].holding:
        table = _charge_for_countdown(table, seat)
    table = table.with_seat(seat, holding=False, ready_next=ready_next)
    return replace(table, active_at=table.clock)


def _excuse_stall(table: Table) -> Table:
    """In a pause too: one may have begun after the fault, and before that was noticed."""
    deal = table.deal
    if not (deal and any(deal.cards.asked) and table.phase in (Phase.PLAYING, *COVERED)):
        return table
    at = (table.clock if table.phase is Phase.PLAYING else deal.stopped_at) - deal.origin
    return table if at == deal.excused_at else replace(table, deal=replace(deal, excused_at=at))


def _allow_for_return(table: Table, lost: int) -> Table:
    """After a server fault, whoever gets back first must not be able to claim at once."""
    table = _excuse_stall(table)
    spent = table.pace.away - RETURN_MS
    for seat in BOTH:
        # `spent` is negative under a short away limit. Only the lost seat gets that extra time.
        most = spent if seat == lost else max(0, spent)
        table = table.with_seat(seat, away_ms=min(table.seats[seat].away_ms, most))
    return table


def _charge_for_countdown(table: Table, seat: int) -> Table:
    """The countdown after a pause counts as time away, or reloading could stall for ever."""
    if table.phase is not Phase.PAUSED or absent_seat(table) != seat:
        return table
    return table.with_seat(seat, away_ms=table.seats[seat].away_ms + table.pace.countdown)


def _vacate(table: Table, seat: int, since: int) -> Table:
    table = table.with_seat(seat, connection=None, lease=None, rematch=False, blocked=False)
    return phases.pause(table, since)
