"""A player's totals: a stored summary of their old series, plus the few series since.

A summary holds the series that began before its `until`, and is used only while none of them has
changed. `_load` asks the series themselves, so it does not matter which process made a change.
"""

import logging
from datetime import UTC, datetime

import msgspec
from django.db import DatabaseError, transaction
from django.db.models import Exists, OuterRef, Q

from games.history.totals import Totals
from games.models import Match, PlayerSummary, Series
from games.models.series import PLAYER_IDS, SeriesQuerySet, is_unsummed
from games.rules.pairs import BOTH
from realtime.db.query_timeout import long_queries

VERSION = 3
"""Raise this when `Totals` changes."""
MAX_UNSUMMED = 10
"""With more closed series than this to add, a read stores them."""

logger = logging.getLogger(__name__)

_EPOCH = datetime.fromtimestamp(0, UTC)
_decoder = msgspec.msgpack.Decoder(Totals)
_UNSUMMED = {
    f"player_{seat}": Series.objects.filter(is_unsummed(seat)).values_list("created_at", flat=True)
    for seat in BOTH
}


def totals_of(user_id: int) -> Totals:
    summary = _load(user_id)
    newer = list(_newer(summary).values_list("pk", "created_at", "closed_at"))
    # An open series can still change, so the summary stops short of the first.
    first_open = min((began for _, began, closed_at in newer if not closed_at), default=None)
    ready = [began for _, began, _ in newer if not first_open or began < first_open]
    if len(ready) > MAX_UNSUMMED:
        try:
            summary = _extend(user_id, until=max(ready) + datetime.resolution)
        except DatabaseError as error:  # A full disk should not break a page that only reads.
            logger.warning("The summary of player %d was not stored: %s", user_id, error)
    totals = _decoder.decode(summary.totals)
    if since := [pk for pk, began, _ in newer if began >= summary.until]:
        totals.add(since)
    return totals


def mark_changed(series: Series) -> None:
    """Call with any write to the matches or rounds of a closed series, except a void."""
    Series.objects.filter(pk=series.pk).update(summed_0="changed", summed_1="changed")


def forget(user_id: int) -> None:
    """For a player whose series have gone to someone else, where `_load` would not look."""
    PlayerSummary.objects.filter(player=user_id).delete()


def _load(user_id: int) -> PlayerSummary:
    """The stored summary if it still holds, or else an empty one."""
    own = Series.objects.played_by(user_id).filter(pk=OuterRef("series"))
    voids = Match.objects.filter(Exists(own), voided_at__isnull=False).count()  # Never undone.
    # Read before the summary: a concurrent update can then cause only a needless rebuild.
    unsummed = [began for by, dates in _UNSUMMED.items() for began in dates.filter(**{by: user_id})]
    key = {"player_id": user_id, "version": VERSION, "voids": voids}
    stored = PlayerSummary.objects.filter(**key).first()
    if stored and not any(began < stored.until for began in unsummed):
        return stored
    return PlayerSummary(**key, until=_EPOCH, totals=msgspec.msgpack.encode(Totals(user_id)))


@long_queries()
@transaction.atomic
def _extend(user_id: int, until: datetime) -> PlayerSummary:
    PlayerSummary.objects.select_for_update().get_or_create(player_id=user_id)
    summary = _load(user_id)
    if summary.until >= until:  # Another request got the lock first.
        return summary
    tables = _newer(summary).filter(created_at__lt=until)
    # Marked before they are read, so that no change falls between the two. Waiting for a lock
    # could deadlock with the opponent's page: one that is skipped only makes the summary stale.
    for seat in BOTH:
        seated = tables.filter(closed_at__isnull=False, **{f"player_{seat}": user_id})
        unlocked = Series.objects.filter(pk__in=seated.select_for_update(skip_locked=True))
        unlocked.update(**{f"summed_{seat}": PLAYER_IDS})
    totals = _decoder.decode(summary.totals)
    totals.add(tables)
    summary.until, summary.totals = until, msgspec.msgpack.encode(totals)
    summary.save()
    return summary


def _newer(summary: PlayerSummary) -> SeriesQuerySet:
    # With the date on each side of the OR, SQLite uses each seat's index.
    first, second = (
        Q(created_at__gte=summary.until, **{f"player_{seat}": summary.player_id}) for seat in BOTH
    )
    return Series.objects.filter(first | second)
