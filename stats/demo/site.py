"""Filling a site with simulated play, and taking it away again."""

from collections.abc import Iterator
from datetime import timedelta
from random import Random
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Match, Series
from lobby.models import User
from stats.demo.players import Population
from stats.demo.tables import Tables

MATCHES_A_PLAYER = 20
MIN_PLAYERS = 8
REMATCH_CHANCE = 0.5
MAX_SERIES_LENGTH = 10
HISTORY = timedelta(days=180)
TIME_TO_FINISH = timedelta(hours=4)
GROWTH = 1.4
BATCH = 100
"""Transactions are short, because on SQLite each one holds up the results of live games."""


def fill(matches: int, rng: Random) -> Iterator[int]:
    """Add new players and exactly `matches` matches. Yields the size of each batch once saved."""
    lengths = list(_series_lengths(matches, rng))
    latest = timezone.now() - TIME_TO_FINISH
    ages = [0, *(1 - rng.random() ** (1 / GROWTH) for _ in lengths[1:])]
    starts = sorted(latest - HISTORY * age for age in ages)
    players = min(max(MIN_PLAYERS, matches // MATCHES_A_PLAYER), len(starts))
    population = Population(
        [starts[place * len(starts) // players] for place in range(players)], rng
    )
    tables = Tables(population, rng)
    for at, length in zip(starts, lengths, strict=True):
        tables.play(at, length)
        if len(tables.unsaved.matches) >= BATCH:
            yield tables.save()
    yield tables.save()
    if connection.vendor == "postgresql":
        # Until autovacuum comes round, queries would be planned for empty tables.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


def simulated_matches() -> int:
    return Match.objects.filter(series__simulated=True).count()


def remove() -> Iterator[int]:
    """Yields how many matches went with each batch."""
    yield from _delete(Series.objects.filter(simulated=True))
    yield from _delete(User.objects.filter(is_simulated=True))


def _delete(rows: QuerySet[Any]) -> Iterator[int]:
    ids = list(rows.values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            _, deleted = rows.filter(pk__in=ids[start : start + BATCH]).delete()
        yield deleted.get(Match._meta.label, 0)


def _series_lengths(matches: int, rng: Random) -> Iterator[int]:
    while matches:
        length = 1
        while length < min(matches, MAX_SERIES_LENGTH) and rng.random() < REMATCH_CHANCE:
            length += 1
        matches -= length
        yield length
