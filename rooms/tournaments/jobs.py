"""Runs the director for the rooms that are due."""

import asyncio
import contextlib
import logging
from datetime import timedelta
from itertools import compress

from django.db.models import Q
from django.utils import timezone

from games.live.arbiter import Arbiter, arbiter_of
from games.live.codec import NewerStateError
from games.live.repository import NoSuchTableError
from games.table.commands import KeepWaiting
from realtime import db
from realtime.db.write_check import writes
from realtime.errors import UnavailableError
from realtime.process import Process
from rooms.models import Pairing, Tournament
from rooms.tournaments import director, faults, waits

logger = logging.getLogger(__name__)

DIRECTED_AT_ONCE = 100
RETRY = timedelta(seconds=15)


async def direct_rooms(process: Process) -> None:
    room_ids = await db.read(due_room_ids)
    if room_ids:
        faults.watch_database()
    # A small write may fit on a disk that has no room for the results.
    for room_id in [] if writes.is_failing else room_ids:
        try:
            undealt, should_wait = await db.write(_direct, room_id)
        except UnavailableError:
            raise
        except Exception:
            logger.exception("Room %s could not be moved on.", room_id)
            await db.write(_put_off, room_id)
        else:
            await _visit(arbiter_of(process), undealt, should_wait)


def due_room_ids() -> list[int]:
    now = timezone.now()
    was_set_back = Q(due_at__gt=now, directed_at__gt=now + director.LATE)
    due = Tournament.objects.filter(Q(due_at__lte=now) | was_set_back).order_by("due_at")
    return list(due.values_list("room", flat=True)[:DIRECTED_AT_ONCE])


def _direct(room_id: int) -> tuple[list[Pairing], bool]:
    state = director.direct(room_id)
    return [each for each in state.in_play if not each.is_dealt], waits.do_tables_wait(state)


async def _visit(arbiter: Arbiter, undealt: list[Pairing], should_wait: bool) -> None:
    """Tell each table whether to wait, and see who is at it.

    This also starts the clock of one that neither player has opened.
    """

    async def has_changed(pairing: Pairing) -> bool:
        before = pairing.who_is_there
        with contextlib.suppress(NoSuchTableError, NewerStateError):
            table = await arbiter.table(str(pairing.series_id)).apply(KeepWaiting(should_wait))
            there = (seat.here and seat.ready for seat in table.seats)
            pairing.first_is_there, pairing.second_is_there = there
        return pairing.who_is_there != before

    # Together, so that they share ticks.
    changed = list(compress(undealt, await asyncio.gather(*map(has_changed, undealt))))
    if changed:
        await db.write(Pairing.objects.bulk_update, changed, ["first_is_there", "second_is_there"])


def _put_off(room_id: int) -> None:
    running = Tournament.objects.filter(room=room_id, due_at__isnull=False)
    running.update(due_at=timezone.now() + RETRY)
