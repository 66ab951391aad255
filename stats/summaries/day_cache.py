"""Summarises again each day whose fingerprint has changed."""

import math
import time
from typing import NamedTuple

from django.db import transaction

from realtime.db import advisory_locks
from realtime.db.plans import planned_for_reports
from realtime.db.query_timeout import long_queries
from realtime.db.sql_table_locks import wait_for_tables
from stats.days import Span
from stats.models import Bucket, Day, PairDay, Player, PlayerDay
from stats.summaries import counting, fingerprints, players
from stats.summaries.fingerprints import UNSETTLED, Seen

BATCH_GAMES = 500
BATCH_DAYS = 60


class Summary(NamedTuple):
    days: list[Seen]
    buckets: list[Bucket]
    players: list[PlayerDay]
    pairs: list[PairDay]
    seated: list[Player]


def refresh(within_s: float = math.inf) -> int:
    """Gives how many days it had no time for."""
    wait_for_tables()
    give_up_at, batches = time.monotonic() + within_s, stale_batches()
    while batches:
        if is_stale(batch := batches.pop(0)):
            store(summarise(batch))
        if time.monotonic() > give_up_at:
            break
    return sum(map(len, batches))


@long_queries()
@planned_for_reports()
def stale_batches() -> list[list[Seen]]:
    """Runs of days, oldest first, each small enough that storing it holds up no other write."""
    stored = dict(Day.objects.values_list("date", "fingerprint"))
    present = {seen.day: seen for seen in fingerprints.of_every_day()}
    emptied = [Seen(day, 0, "") for day in stored.keys() - present.keys()]
    batches: list[list[Seen]] = []
    room = 0
    for seen in sorted([*present.values(), *emptied]):
        if seen.fingerprint == stored.get(seen.day) != UNSETTLED:
            room = 0  # A batch is read as one range of days.
            continue
        if room <= seen.games or (seen.day - batches[-1][0].day).days >= BATCH_DAYS:
            batches.append([])
            room = BATCH_GAMES
        batches[-1].append(seen)
        room -= seen.games
    return batches


def is_stale(batch: list[Seen]) -> bool:
    """A page and the hourly job may both be working through the same batches."""
    wanted = {seen.day: seen.fingerprint for seen in batch}
    settled = Day.objects.filter(date__in=wanted).exclude(fingerprint=UNSETTLED)
    return dict(settled.values_list("date", "fingerprint")) != wanted


@long_queries()
@planned_for_reports()
def summarise(batch: list[Seen]) -> Summary:
    """The fingerprints were taken first, so whatever changes meanwhile is caught next time."""
    span, days = Span(batch[0].day, batch[-1].day), {seen.day for seen in batch}
    return Summary(
        batch,
        [row for row in counting.buckets(span) if row.day_id in days],
        [row for row in players.player_days(span) if row.day_id in days],
        [row for row in players.pair_days(span) if row.day in days],
        players.seated(span),
    )


@transaction.atomic
def store(summary: Summary) -> None:
    advisory_locks.take(advisory_locks.SUMMARIES)  # A player's sum reads other days too.
    Day.objects.bulk_create(
        [Day(seen.day, seen.fingerprint) for seen in summary.days],
        update_conflicts=True,
        unique_fields=["date"],
        update_fields=["fingerprint"],
    )
    days = [seen.day for seen in summary.days]
    before = set(PlayerDay.objects.filter(day__in=days).values_list("player_id", flat=True))
    for model in (Bucket, PlayerDay, PairDay):
        model.objects.filter(day__in=days).delete()
    Bucket.objects.bulk_create(summary.buckets)
    PlayerDay.objects.bulk_create(summary.players)
    PairDay.objects.bulk_create(summary.pairs)
    dealt = {row.player_id for row in summary.players}
    players.add_up(before | dealt)
    undealt = (row for row in summary.seated if row.pk not in dealt)
    Player.objects.bulk_create(undealt, ignore_conflicts=True)
    Day.objects.filter(date__in=days, fingerprint="").delete()
