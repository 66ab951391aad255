"""Keeps each day's summary true.

Nothing tells this module of a change. It compares a cheap fingerprint of each day's matches with
the one that the summary was made from. So a void, a late result, a deleted player or a guest who
signs in is noticed, whichever process or command did it.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Max, Sum
from django.utils import timezone

from games.models import Match, Round
from realtime.db.query_timeout import long_queries
from stats import counting
from stats.days import ONE_DAY, DayOf, Span
from stats.models import Bucket, Day, PlayerDay

VERSION = 1
"""Raise this when a figure's definition changes, and every summary is made again."""
SETTLES_IN = timedelta(minutes=15)
"""After a match ends, its last race or a rematch past midnight may still come."""
UNSETTLED = "unsettled"
BATCH_MATCHES = 1_000
BATCH_DAYS = 60


class Seen(NamedTuple):
    day: date
    matches: int
    fingerprint: str


class Summary(NamedTuple):
    days: list[Seen]
    buckets: list[Bucket]
    players: list[PlayerDay]


def refresh(span: Span) -> None:
    for batch in stale_batches(span):
        store(summarise(batch))


@long_queries()
def stale_batches(span: Span) -> list[list[Seen]]:
    """The days to summarise, in batches small enough that storing one holds up no other write."""
    stored = dict(Day.objects.filter(date__range=span).values_list("date", "fingerprint"))
    present = {seen.day: seen for seen in _look(span)}
    emptied = [Seen(day, 0, "") for day in stored.keys() - present.keys()]
    batches: list[list[Seen]] = []
    room = 0
    for seen in sorted([*present.values(), *emptied]):
        if seen.fingerprint == stored.get(seen.day) != UNSETTLED:
            continue
        if room <= 0 or len(batches[-1]) == BATCH_DAYS:
            batches.append([])
            room = BATCH_MATCHES
        batches[-1].append(seen)
        room -= seen.matches
    return batches


@long_queries()
def summarise(batch: list[Seen]) -> Summary:
    """The fingerprints were taken first, so whatever changes meanwhile is caught next time."""
    days = [seen.day for seen in batch]
    return Summary(batch, counting.buckets(days), counting.player_days(days))


@transaction.atomic
def store(summary: Summary) -> None:
    # This locks the days' rows, so two processes that summarised the same day take turns.
    Day.objects.bulk_create(
        [Day(seen.day, seen.fingerprint) for seen in summary.days],
        update_conflicts=True,
        unique_fields=["date"],
        update_fields=["fingerprint"],
    )
    days = [seen.day for seen in summary.days]
    Bucket.objects.filter(day__in=days).delete()
    PlayerDay.objects.filter(day__in=days).delete()
    Bucket.objects.bulk_create(summary.buckets)
    PlayerDay.objects.bulk_create(summary.players)
    Day.objects.filter(date__in=[seen.day for seen in summary.days if not seen.matches]).delete()


def _look(span: Span) -> Iterator[Seen]:
    rows = (
        Match.objects.filter(Span(span.first - ONE_DAY, span.last).holds("started_at"))
        .values_list(DayOf("started_at"))
        .annotate(
            matches=Count("pk"),
            last_end=Max("ended_at"),
            voided=Count("voided_at"),
            ended=Count("ended_at"),
            rounds_played=Sum(F("score_0") + F("score_1")),
            closed=Count("series__closed_at"),
            hosts=Sum("series__player_0"),
            opponents=Sum("series__player_1"),
        )
    )
    voided = {row[0]: row[3] for row in rows}
    to_retime = dict(
        Round.objects.filter(timed_as_shown=None)
        .values_list(DayOf("match__started_at"))
        .annotate(Count("pk"))
    )
    settled_by = timezone.now() - SETTLES_IN
    for day, matches, last_end, *marks in rows:
        if day < span.first:
            continue
        # A series that ran past midnight gets shorter when one of yesterday's matches is voided.
        marks += voided.get(day - ONE_DAY, 0), to_retime.get(day, 0)
        parts = (VERSION, matches, last_end, *marks)
        unsettled = last_end and last_end > settled_by
        yield Seen(day, matches, UNSETTLED if unsettled else " ".join(map(str, parts)))
