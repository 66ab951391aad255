"""What a player may claim from an opponent who is away or stalling, and from when."""

from typing import Literal

from msgspec import Struct

from games.rules.log import Beaten
from games.rules.pairs import BOTH, other
from games.table.state import IN_MATCH, Deal, Phase, Table


class OpenClaim(Struct, frozen=True):
    seat: int
    prize: Literal["round", "match"]
    at: int


def absent_seat(table: Table) -> int | None:
    """The seat that is keeping the other waiting. With both away or holding, nobody waits."""
    if table.phase in IN_MATCH:
        for seat in BOTH:
            if not table.seats[seat].can_play and table.seats[other(seat)].can_play:
                return seat
    return None


def away_left(table: Table, seat: int) -> int | None:
    """How much longer `seat` may keep the other waiting in this match. A bot waits for ever."""
    if not (table.seats[0].is_person and table.seats[1].is_person):
        return None
    return max(0, table.pace.away - table.seats[seat].away_ms)


def open_claim(table: Table) -> OpenClaim | None:
    """The claim that is running, if any. Bots wait for ever and claim nothing."""
    claim = _for_absence(table) or _for_stalling(table)
    return claim if claim and table.seats[claim.seat].is_person else None


def _for_absence(table: Table) -> OpenClaim | None:
    if (absent := absent_seat(table)) is None:
        return None
    patience = table.pace.away - table.seats[absent].away_ms
    if grace := table.seats[absent].grace_ms:
        patience = max(0, patience) + grace
    return OpenClaim(other(absent), "match", table.clock + patience)


def _for_stalling(table: Table) -> OpenClaim | None:
    deal = table.deal
    if table.phase is not Phase.PLAYING or deal is None or not any(deal.cards.asked):
        return None
    return OpenClaim(deal.cards.asked.index(True), "round", _last_move_at(deal) + table.pace.stall)


def _last_move_at(deal: Deal) -> int:
    # The asker's own play withdraws the request, so this is the request or a play in reply.
    last = next(entry for entry in reversed(deal.log.entries) if not isinstance(entry, Beaten))
    return deal.origin + max(last.at, deal.excused_at)
