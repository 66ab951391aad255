"""Runs the director for the rooms that are due."""

import logging
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games.live.arbiter import arbiter_of
from realtime import db
from realtime.errors import UnavailableError
from realtime.process import Process
from realtime.write_check import writes
from rooms import director, faults
from rooms.models import Tournament

logger = logging.getLogger(__name__)

DIRECT_S = 0.5
DIRECTED_AT_ONCE = 100
RETRY = timedelta(seconds=15)


def start(process: Process) -> None:
    async def direct_rooms() -> None:
        room_ids = await db.read(due_room_ids)
        if room_ids:
            faults.watch_database()
        # A small write may fit on a disk that has no room for the results.
        for room_id in [] if writes.is_failing else room_ids:
            try:
                undealt = await db.write(_direct, room_id)
            except UnavailableError:
                raise
            except Exception:
                logger.exception("Room %s could not be moved on.", room_id)
                await db.write(_put_off, room_id)
            else:
                # A table that neither player opens must still run out of time.
                await arbiter_of(process).adopt(undealt)

    faults.start(process)
    process.jobs.once_per_site("direct rooms", DIRECT_S, direct_rooms)


def due_room_ids() -> list[int]:
    now = timezone.now()
    was_set_back = Q(due_at__gt=now, directed_at__gt=now + director.LATE)
    due = Tournament.objects.filter(Q(due_at__lte=now) | was_set_back).order_by("due_at")
    return list(due.values_list("room", flat=True)[:DIRECTED_AT_ONCE])


def _direct(room_id: int) -> list[str]:
    state = director.direct(room_id)
    return [str(each.series_id) for each in state.open_pairings if not each.is_dealt]


def _put_off(room_id: int) -> None:
    running = Tournament.objects.filter(room=room_id, due_at__isnull=False)
    running.update(due_at=timezone.now() + RETRY)
