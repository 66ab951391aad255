"""Runs the director for the rooms that are due."""

import logging

from django.utils import timezone

from games.live.arbiter import arbiter_of
from realtime import db
from realtime.errors import UnavailableError
from realtime.process import Process
from rooms import director
from rooms.models import Tournament

logger = logging.getLogger(__name__)

DIRECT_S = 0.5
DIRECTED_AT_ONCE = 100


def start(process: Process) -> None:
    async def direct_rooms() -> None:
        for room_id in await db.read(due_room_ids):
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

    process.jobs.once_per_site("direct rooms", DIRECT_S, direct_rooms)


def due_room_ids() -> list[int]:
    due = Tournament.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    return list(due.values_list("room", flat=True)[:DIRECTED_AT_ONCE])


def _direct(room_id: int) -> list[str]:
    state = director.direct(room_id)
    return [str(each.series_id) for each in state.open_pairings if not each.is_dealt]


def _put_off(room_id: int) -> None:
    running = Tournament.objects.filter(room=room_id, due_at__isnull=False)
    running.update(due_at=timezone.now() + director.OUTAGE)
