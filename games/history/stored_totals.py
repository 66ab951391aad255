"""A player's totals, at a cost that does not grow with their matches.

The totals of their closed series are stored, and each read adds the few series that came since.
A series is marked with who sat at it when it was stored, and an index holds those whose mark does
not fit. So a new row, a deleted opponent or a guest who signs in is noticed, whichever process or
command did it. Voids are noticed by counting them.
"""

import logging
import uuid

import msgspec
from django.db import DatabaseError, transaction
from django.db.models import Exists, OuterRef

from games.history.totals import OutOfOrderError, Totals
from games.models import Match, PlayerSummary, Series
from games.models.series import SEATING, SeriesQuerySet, is_unsummed
from games.rules.pairs import BOTH
from realtime.db.query_timeout import long_queries

VERSION = 2
"""Raise this when `Totals` changes, and every summary is made again."""
MAX_UNSUMMED = 10
"""With more closed series than this to add, a read stores them."""
MAX_IDS = 500
"""In one query."""
CHANGED = "changed"
"""A mark that fits no seating."""

logger = logging.getLogger(__name__)

_decoder = msgspec.msgpack.Decoder(Totals)


def totals_of(user_id: int) -> Totals:
    if totals := _read(user_id):
        return totals
    played = Series.objects.played_by(user_id)
    if played.exclude(closed_at=None)[MAX_UNSUMMED:].exists():
        try:
            _store(user_id)
        except DatabaseError as error:  # A full disk should not take a page that only reads.
            logger.warning("The summary of player %d was not stored: %s", user_id, error)
        if totals := _read(user_id):
            return totals
    return _from_nothing(user_id, played)


def series_changed(table_id: str) -> None:
    """For a write to a series that had closed, which nothing else would show."""
    for mark in ("summed_0", "summed_1"):
        Series.objects.filter(pk=table_id).exclude(**{mark: ""}).update(**{mark: CHANGED})


def forget(user_id: int) -> None:
    """For a player who has lost series to another."""
    PlayerSummary.objects.filter(player=user_id).delete()


def _read(user_id: int) -> Totals | None:
    """None unless there is a summary that is true and not far behind."""
    summary = PlayerSummary.objects.filter(player=user_id).first()
    if summary is None or not _is_current(summary, _voids(user_id)):
        return None
    unsummed = [
        row
        for seat in BOTH
        for row in _unsummed(user_id, seat).values_list("pk", "closed_at", f"summed_{seat}")
    ]
    closed = sum(closed_at is not None for _, closed_at, _ in unsummed)
    if closed > MAX_UNSUMMED or any(mark for *_, mark in unsummed):
        return None
    # Had another request stored some series meanwhile, they would be in neither part.
    if not PlayerSummary.objects.filter(player=user_id, revision=summary.revision).exists():
        return _read(user_id)
    return _added(summary, [pk for pk, *_ in unsummed])


@long_queries()
@transaction.atomic
def _store(user_id: int) -> None:
    """Marks and counts are taken before the matches, so a change meanwhile is caught next time."""
    summary, _ = PlayerSummary.objects.select_for_update().get_or_create(player_id=user_id)
    voids = _voids(user_id)
    can_add, marked = _is_current(summary, voids), list[uuid.UUID]()
    for seat in BOTH:
        # Never waiting for a series, this cannot deadlock with the opponent's page or a merge.
        closed = _unsummed(user_id, seat).exclude(closed_at=None)
        free = closed.select_for_update(skip_locked=True)
        marks = dict(free.values_list("pk", f"summed_{seat}"))
        can_add = can_add and not any(marks.values())
        marked += (ids := list(marks))
        for start in range(0, len(marks), MAX_IDS):
            batch = Series.objects.filter(pk__in=ids[start : start + MAX_IDS])
            batch.update(**{f"summed_{seat}": SEATING})
    if can_add and not marked:
        return
    totals = _added(summary, marked) if can_add and len(marked) <= MAX_IDS else None
    totals = totals or _from_nothing(user_id, Series.objects.summed_for(user_id))
    summary.revision, summary.version, summary.voids = uuid.uuid4(), VERSION, voids
    summary.totals = msgspec.msgpack.encode(totals)
    summary.save()


def _is_current(summary: PlayerSummary, voids: int) -> bool:
    return (summary.version, summary.voids) == (VERSION, voids)


def _added(summary: PlayerSummary, table_ids: list[uuid.UUID]) -> Totals | None:
    totals = _decoder.decode(summary.totals)
    try:
        if table_ids:
            totals.add(Series.objects.filter(pk__in=table_ids))
    except OutOfOrderError:
        return None
    return totals


def _from_nothing(user_id: int, tables: SeriesQuerySet) -> Totals:
    totals = Totals(user_id)
    totals.add(tables)
    return totals


def _unsummed(user_id: int, seat: int) -> SeriesQuerySet:
    return Series.objects.filter(is_unsummed(seat), **{f"player_{seat}": user_id})


def _voids(user_id: int) -> int:
    """From the site's void matches, which are few. A void is never undone."""
    own = Series.objects.played_by(user_id).filter(pk=OuterRef("series"))
    return Match.objects.filter(Exists(own), voided_at__isnull=False).count()
