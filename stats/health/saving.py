"""Writes a process's incidents to the database, where every server can read them."""

import contextlib
import threading
import time
from datetime import timedelta

from django.db import Error, connection, transaction
from django.db.models import F, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from realtime import db, incidents
from realtime.db import query_timeout
from realtime.errors import UnavailableError
from stats.models import Incident

SAVE_EVERY_S = 2
PATIENCE_S = 0.5
"""They can wait, and games' results use the same thread."""
ONE_ROW_FOR = timedelta(hours=1)
KEPT_FOR = timedelta(days=7)


def save() -> None:
    if not (unsaved := incidents.pending()):
        return
    with query_timeout.at_most(PATIENCE_S), transaction.atomic():
        # In order, so that two processes cannot deadlock.
        for (kind, detail), repeats in sorted(unsaved.items()):
            same = Incident.objects.filter(
                kind=kind, detail=detail, first_at__gt=repeats.last_at - ONE_ROW_FOR
            )
            is_added = Incident.objects.filter(pk__in=same.values("pk")[:1]).update(
                times=F("times") + repeats.times,
                last_at=Greatest("last_at", Value(repeats.last_at)),
                longest_ms=Greatest("longest_ms", repeats.longest_ms),
            )
            if not is_added:
                Incident.objects.create(kind=kind, detail=detail, **repeats._asdict())
    incidents.forget(unsaved)


async def save_if_any() -> None:
    if incidents.pending():
        with contextlib.suppress(UnavailableError):
            await db.write(save)


def keep_saving() -> None:
    """For `serve`'s supervisor, which has no event loop."""

    def repeat() -> None:
        while True:
            time.sleep(SAVE_EVERY_S)
            with contextlib.suppress(Error):
                save()
            connection.close()

    threading.Thread(target=repeat, name="speed-incidents", daemon=True).start()


def clear_old() -> None:
    Incident.objects.filter(last_at__lt=timezone.now() - KEPT_FOR).delete()
