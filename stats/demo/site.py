"""Filling a site with simulated play, and taking it away again."""

from collections.abc import Iterator
from datetime import timedelta
from enum import Enum, auto
from math import comb
from random import Random
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.days import today
from games.models import Match, Series
from groups.models import Group
from lobby.models import User
from practice.models import DailyDeal, Run
from rooms.models import Room
from stats.demo import groups
from stats.demo.players import Population
from stats.demo.rooms import Night
from stats.demo.tables import Tables
from stats.models import Player

REMATCH_CHANCE = 0.5
MAX_SERIES_LENGTH = 10
ROOM_SIZES = (3, 4, 4, 5, 6)
HISTORY = timedelta(days=180)
TIME_TO_FINISH = timedelta(hours=4)
GROWTH = 1.4
BATCH = 100
"""Transactions are short, because on SQLite each one holds up the results of live games."""


class Visit(Enum):
    TABLE = auto()
    ROOM = auto()
    DAILY_DEAL = auto()
    WALK_AWAY = auto()
    NEW_GROUP = auto()


IN_A_THOUSAND = {
    Visit.TABLE: 697,
    Visit.ROOM: 22,
    Visit.DAILY_DEAL: 260,
    Visit.WALK_AWAY: 14,
    Visit.NEW_GROUP: 7,
}


def fill(matches: int, rng: Random) -> Iterator[int]:
    """Add new players and exactly `matches` matches. Yields the size of each batch once saved."""
    visits = list(_visits(matches, rng))
    latest = timezone.now() - TIME_TO_FINISH
    ages = [0, *(1 - rng.random() ** (1 / GROWTH) for _ in visits[1:])]
    population = Population(rng)
    tables, nights, families = Tables(population, rng), list[Night](), list[Group]()
    for age, (visit, size) in zip(sorted(ages, reverse=True), visits, strict=True):
        at = latest - HISTORY * age
        match visit:
            case Visit.TABLE:
                tables.play(at, size)
            case Visit.ROOM:
                nights.append(Night.play(tables, population.party(size, at), at))
            case Visit.DAILY_DEAL:
                tables.run_daily_deal(at)
            case Visit.WALK_AWAY:
                tables.walk_away(at)
            case Visit.NEW_GROUP:
                families.append(groups.start(population, at))
        if len(tables.unsaved.matches) >= BATCH:
            yield _save(tables, nights)
    yield _save(tables, nights)
    _analyse()
    for family in families:
        groups.count_results(family)


def simulated_matches() -> int:
    return Match.objects.filter(series__simulated=True).count()


def remove() -> Iterator[int]:
    """Yields how many matches went with each batch."""
    deals = {*Run.objects.filter(series__simulated=True).values_list("deal", flat=True)}
    for rows in (
        Group.objects.filter(members__user__is_simulated=True),
        Room.objects.filter(host__is_simulated=True),
        Series.objects.filter(simulated=True),
        DailyDeal.objects.filter(pk__in=deals, runs=None, day__lt=today()),
        User.objects.filter(is_simulated=True),
        Player.objects.filter(simulated=True),
    ):
        yield from _delete(rows)


@transaction.atomic
def _save(tables: Tables, nights: list[Night]) -> int:
    matches = tables.save()
    while nights:
        nights.pop(0).save()
    return matches


def _analyse() -> None:
    """Until autovacuum comes round, queries would be planned for empty tables."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


def _delete(rows: QuerySet[Any]) -> Iterator[int]:
    ids = sorted({*rows.values_list("pk", flat=True)})
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            _, deleted = rows.filter(pk__in=ids[start : start + BATCH]).delete()
        yield deleted.get(Match._meta.label, 0)


def _visits(matches: int, rng: Random) -> Iterator[tuple[Visit, int]]:
    """Each with its size: a table's matches, or a room's players."""
    while matches:
        [visit], size = rng.choices([*IN_A_THOUSAND], [*IN_A_THOUSAND.values()]), 1
        if visit is Visit.TABLE:
            while size < min(matches, MAX_SERIES_LENGTH) and rng.random() < REMATCH_CHANCE:
                size += 1
            matches -= size
        elif visit is Visit.ROOM:
            if comb(size := rng.choice(ROOM_SIZES), 2) > matches:
                continue
            matches -= comb(size, 2)
        yield visit, size
