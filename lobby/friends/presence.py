"""Who is online or at a table, over all processes."""

from collections.abc import Collection, Mapping
from datetime import timedelta
from enum import IntEnum
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lobby.models import Presence, User

LIFE = timedelta(seconds=30)
CLEARED_AT_ONCE = 500


class Status(IntEnum):
    """In the order that friends are listed."""

    ONLINE = 0
    PLAYING = 1
    OFFLINE = 2


def current() -> QuerySet[Presence]:
    return Presence.objects.filter(expires_at__gt=timezone.now())


def statuses(user_ids: Collection[int]) -> dict[int, Status]:
    if not user_ids:
        return {}
    rows = current().filter(user__in=user_ids).order_by("playing").values_list("user", "playing")
    found = {user_id: Status.PLAYING if playing else Status.ONLINE for user_id, playing in rows}
    return {user_id: found.get(user_id, Status.OFFLINE) for user_id in user_ids}


@transaction.atomic
def publish(process: str, tables: Mapping[int, UUID | None]) -> set[int]:
    """Replace the rows of `process` with these users' tables. Returns the ids that changed."""
    now = timezone.now()
    rows = Presence.objects.values_list("pk", "process", "user", "table_id")
    expired = rows.filter(expires_at__lte=now)[:CLEARED_AT_ONCE]
    kept, dropped = set(), {}
    for pk, owner, user_id, table_id in {*rows.filter(process=process), *expired}:
        if owner == process and user_id in tables and tables[user_id] == table_id:
            kept.add(user_id)
        else:
            dropped[pk] = user_id
    Presence.objects.filter(pk__in=dropped).delete()
    Presence.objects.filter(process=process).update(expires_at=now + LIFE)
    arrived = set(User.objects.filter(pk__in=tables.keys() - kept).values_list("pk", flat=True))
    Presence.objects.bulk_create(
        Presence(
            user_id=pk,
            process=process,
            playing=tables[pk] is not None,
            table_id=tables[pk],
            expires_at=now + LIFE,
        )
        for pk in arrived
    )
    return {*dropped.values(), *arrived}
