"""A player's totals: a stored summary of their old series, plus the few series since.

A summary holds the series that began before its `until`, and is used only while none of them has
changed. `_load` asks the series themselves, so it does not matter which process made a change.
"""

import logging
from datetime import UTC, datetime

import msgspec
from django.db import DatabaseError, transaction
from django.db.models import Exists, Func, OuterRef, Q, QuerySet, Subquery

from games.history.totals import Totals
from games.models import Match, PlayerSummary, Series
from games.models.series import PLAYER_IDS, SeriesQuerySet, is_unsummed
from games.rules.pairs import BOTH
from realtime.db.query_timeout import long_queries

VERSION = 4
"""Raise this when `Totals` changes."""
MAX_UNSUMMED = 10
"""With more closed series than this to add, a read stores them."""

logger = logging.getLogger(__name__)

_EPOCH = datetime.fromtimestamp(0, UTC)
_decoder = msgspec.msgpack.Decoder(Totals)


def totals_of(user_id: int, *, with_results: bool = True) -> Totals:
    """It is quicker without `results` and `times`, which are then left empty."""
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
    if not with_results:
        totals.results.clear()
        totals.times.clear()
    if since := [pk for pk, began, _ in newer if began >= summary.until]:
        totals.add(since, with_results=with_results)
    return totals


def mark_changed(series: Series) -> None:
    """Call with any write to the matches or rounds of a closed series, except a void."""
    Series.objects.filter(pk=series.pk).update(summed_0="changed", summed_1="changed")


def forget(user_id: int) -> None:
    """For a player whose series have gone to someone else, where `_load` would not look."""
    PlayerSummary.objects.filter(player=user_id).delete()


def _voided(player: int | OuterRef) -> QuerySet[Match]:
    """A void is never undone, so their number tells whether there is a new one."""
    own = Series.objects.filter(Q(player_0=player) | Q(player_1=player), pk=OuterRef("series"))
    return Match.objects.filter(Exists(own), voided_at__isnull=False)


def _still_true() -> QuerySet[PlayerSummary]:
    voids = _voided(OuterRef(OuterRef("player"))).values(count=Func("pk", function="COUNT"))
    summaries = PlayerSummary.objects.filter(version=VERSION, voids=Subquery(voids))
    for seat in BOTH:
        covered = {f"player_{seat}": OuterRef("player"), "created_at__lt": OuterRef("until")}
        summaries = summaries.filter(~Exists(Series.objects.filter(is_unsummed(seat), **covered)))
    return summaries


_STILL_TRUE = _still_true()
"""Built once, because that takes longer than running it."""


def _load(user_id: int) -> PlayerSummary:
    """The stored summary if it still holds, or else an empty one."""
    try:
        return _STILL_TRUE.get(player=user_id)
    except PlayerSummary.DoesNotExist:
        empty = msgspec.msgpack.encode(Totals(user_id))
        return PlayerSummary(player_id=user_id, version=VERSION, until=_EPOCH, totals=empty)


@long_queries()
@transaction.atomic
def _extend(user_id: int, until: datetime) -> PlayerSummary:
    PlayerSummary.objects.select_for_update().get_or_create(player_id=user_id)
    # Counted first: a void from now on can then cause only a needless rebuild.
    voids = _voided(user_id).count()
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
    summary.until, summary.voids, summary.totals = until, voids, msgspec.msgpack.encode(totals)
    summary.save()
    return summary


def _newer(summary: PlayerSummary) -> SeriesQuerySet:
    # With the date on each side of the OR, SQLite uses each seat's index.
    first, second = (
        Q(created_at__gte=summary.until, **{f"player_{seat}": summary.player_id}) for seat in BOTH
    )
    return Series.objects.filter(first | second)
