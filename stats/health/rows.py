"""The rows that the checks count."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from games.models import MatchEvent, RefusedRecord, Round
from lobby.models import Report
from realtime.incidents import Kind
from stats.models import Incident
from stats.summaries.tallies import RACED

LATELY = timedelta(hours=24)


def recent_incidents(*kinds: Kind) -> QuerySet[Incident]:
    return Incident.objects.filter(last_at__gt=timezone.now() - LATELY, kind__in=kinds or Kind)


def recent_races() -> QuerySet[Round]:
    return RACED.filter(ended_at__gt=timezone.now() - LATELY, match__series__simulated=False)


ROWS: dict[str, tuple[str, Callable[[], QuerySet[Any]]]] = {
    "refused": ("Refused records", RefusedRecord.objects.all),
    "undelivered": ("Match events that failed", lambda: MatchEvent.objects.exclude(failures=0)),
    "reports": ("Reported names waiting", Report.objects.waiting),
    "wrong_order": (
        "Rounds of the last 24 hours with a race in the wrong order",
        lambda: recent_races().exclude(misordered=0),
    ),
    **{
        kind.value: (f"{kind.label}, in the last 24 hours", partial(recent_incidents, kind))
        for kind in Kind
    },
}
