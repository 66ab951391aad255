"""How another app learns that a match has ended, exactly once.

It passes a function to `on_match_end` in its `AppConfig.ready`. A row for each listener is written
with the result. The listener runs in the transaction that deletes its row, so what it writes to the
database happens once. Anything else belongs in `transaction.on_commit`.
"""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Match, MatchEvent

logger = logging.getLogger(__name__)

BATCH = 50
MAX_RETRY_S = 3_600

listeners: dict[str, Callable[[Match], None]] = {}
_conditions: dict[str, Callable[[Match], bool]] = {}


def on_match_end(
    name: str, listener: Callable[[Match], None], only_if: Callable[[Match], bool] | None = None
) -> None:
    """`name` is stored, so it must stay the same from one release to the next.

    A match that fails `only_if` costs no row. It runs as the result is saved, and must not raise.
    """
    listeners[name] = listener
    if only_if:
        _conditions[name] = only_if


def match_ended(*matches: Match) -> None:
    """Call in the transaction that ends them."""
    MatchEvent.objects.bulk_create(
        MatchEvent(match=match, listener=name)
        for match in matches
        for name in listeners
        if name not in _conditions or _conditions[name](match)
    )


def are_due() -> bool:
    return _due().exists()


def deliver() -> bool:
    """Tell the listeners of a batch of the matches that are due. True if more may be waiting."""
    return all(_deliver_next_match() for _ in range(BATCH))


def _due() -> QuerySet[MatchEvent]:
    # A listener that this version lacks is left to one that has it.
    return MatchEvent.objects.filter(listener__in=listeners, due_at__lte=timezone.now())


@transaction.atomic
def _deliver_next_match() -> bool:
    """True if another waits. Listeners take locks, so two matches together could deadlock."""
    locked = _due().select_related("match__series").select_for_update(skip_locked=True, of=["self"])
    oldest = list(locked.order_by("pk")[: len(listeners) + 1])
    own = [event for event in oldest if event.match_id == oldest[0].match_id]
    if heard := [event.pk for event in own if _call_listener(event)]:
        MatchEvent.objects.filter(pk__in=heard).delete()
    return len(own) < len(oldest)


def _call_listener(event: MatchEvent) -> bool:
    try:
        with transaction.atomic():
            listeners[event.listener](event.match)
    except Exception:
        # In an outage the save below fails too, and the event stays as it was.
        logger.exception("%s failed, and will be tried again.", event)
        wait = min(2**event.failures, MAX_RETRY_S)
        event.failures += 1
        event.due_at = timezone.now() + timedelta(seconds=wait)
        event.save()
        return False
    return True
