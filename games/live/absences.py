"""Stops an absent player's clock while the database is down, since they could not rejoin."""

import asyncio

from django.contrib.auth import get_user_model
from django.contrib.sessions.models import Session

from games.live.live_table import LiveTable
from games.models import Series
from games.table import forfeits
from games.table.claims import absent_seat
from games.table.commands import Excuse
from games.table.state import Table
from realtime import db
from realtime.db.write_check import writes
from realtime.errors import UnavailableError

ANSWER_WITHIN_S = 1


class Absences:
    def __init__(self, tables: dict[str, LiveTable]) -> None:
        self._tables = tables
        self._failed = False

    async def check(self) -> None:
        """Excuse every absence while the database fails, and once more when it is back."""
        if not self._with_absence():
            self._failed = False
            return
        failed_before, self._failed = self._failed, not await can_seat_players()
        if self._failed or failed_before:
            for table in self._with_absence():
                table.submit(Excuse())

    def _with_absence(self) -> list[LiveTable]:
        return [
            table
            for table in self._tables.values()
            if table.snapshot and _awaits_someone(table.snapshot.table)
        ]


def _awaits_someone(table: Table) -> bool:
    may_forfeit = not table.both_here and forfeits.ends_at(table) is not None
    return may_forfeit or absent_seat(table) is not None


async def can_seat_players() -> bool:
    """Whether the database answers promptly, on the threads that a returning player needs.

    A page on their way may need to write, too. The read comes last, or a fault that began while
    the write was awaited would let a claim through.
    """
    if not await writes.is_prompt():
        return False
    try:
        async with asyncio.timeout(ANSWER_WITHIN_S):
            await db.read(_read_what_seating_needs)
    except (UnavailableError, TimeoutError):
        return False
    return True


def _read_what_seating_needs() -> None:
    for model in (Session, get_user_model(), Series):
        model._default_manager.exists()
