"""Deletes the tables, tournaments and rooms in which nothing was ever played."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from games.models import RefusedRecord, Series
from lobby.models import Invite
from practice.models import Run
from realtime import db
from realtime.db.query_timeout import long_queries
from rooms.models import Pairing, Room, Tournament

KEPT_FOR = timedelta(days=7)
FOUND_AT_ONCE = 10_000
TABLES_AT_ONCE, ROOMS_AT_ONCE = 200, 5
"""On SQLite, each batch holds up every other write."""


async def clear() -> None:
    for rows, delete, size in _kinds():
        await _in_batches(rows, delete, size)


def clear_now() -> None:
    """For a command."""
    for rows, delete, size in _kinds():
        while found := list(rows.values_list("pk", flat=True)[:size]):
            delete(rows.filter(pk__in=found))


def _kinds() -> list[tuple[QuerySet[Any], Callable[[Any], object], int]]:
    before = timezone.now() - KEPT_FOR
    return [
        (_tables(before), _delete_tables, TABLES_AT_ONCE),
        (_rooms(before), QuerySet.delete, ROOMS_AT_ONCE),
        (_tournaments(before), QuerySet.delete, ROOMS_AT_ONCE),
    ]


def _tables(before: datetime) -> QuerySet[Series]:
    return Series.objects.filter(
        ~Exists(Run.objects.dealt().filter(series=OuterRef("pk"))),
        ~Exists(RefusedRecord.objects.filter(series=OuterRef("pk"))),
        matches=None,
        closed_at__lt=before,
    )


@transaction.atomic
def _delete_tables(tables: QuerySet[Series]) -> None:
    Pairing.objects.filter(series__in=tables, outcome=Pairing.Outcome.SET_ASIDE).delete()
    # Only its table shows that an invite went to a bot, and not to a person who has since left.
    to_bots = Invite.objects.filter(series_id__in=tables.exclude(bot_level="").values("pk"))
    to_bots.update(cancelled_at=F("accepted_at"), accepted_at=None, series_id=None)
    tables.delete()


def _played() -> QuerySet[Pairing]:
    """Unplayed tables are deleted first, so a pairing that still has one was played."""
    return Pairing.objects.filter(series__isnull=False)


def _rooms(before: datetime) -> QuerySet[Room]:
    is_played_in = Exists(_played().filter(tournament__room=OuterRef("pk")))
    return Room.objects.filter(~is_played_in, expires_at__lt=before)


def _tournaments(before: datetime) -> QuerySet[Tournament]:
    """Unplayed tournaments in rooms that also have a played one. A room must keep at least one."""
    played = _played().filter(tournament__room=OuterRef("room"))
    return Tournament.objects.filter(
        Exists(played),
        ~Exists(played.filter(tournament=OuterRef("pk"))),
        room__expires_at__lt=before,
    )


async def _in_batches(rows: QuerySet[Any], delete: Callable[[Any], object], size: int) -> None:
    while True:
        found = await db.read(_first_ids, rows)
        for first in range(0, len(found), size):
            await db.write(delete, rows.filter(pk__in=found[first : first + size]))
        if len(found) < FOUND_AT_ONCE:
            return


@long_queries()
def _first_ids(rows: QuerySet[Any]) -> list[Any]:
    return list(rows.values_list("pk", flat=True)[:FOUND_AT_ONCE])
