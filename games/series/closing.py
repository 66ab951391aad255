"""Closing tables from outside the game: a ban, a deletion, an admin.

The order is always a fact in SQL, which is checked every few seconds. The message only makes a
server look at once. So it works from any process, and survives a lost message or a restart.
"""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db.models import Q

from games.models import Series
from games.rules.pairs import BOTH
from games.table.commands import Close
from games.table.results import ClosedBy, CloseReason
from realtime.access import sessions
from realtime.bus import ANYONE, tell

CHECK_TABLES = "tables.check"


def account_changed(user_id: int) -> None:
    """For a ban, a new password, or a deletion that this transaction is about to make.

    A player who is gone forfeits a match in play.
    """
    sessions.session_ended(user_id)
    _check_now(Series.objects.open_for(user_id).values_list("pk", flat=True))


def close_table(
    series: Series,
    by: ClosedBy = ClosedBy.STAFF,
    reason: CloseReason | None = None,
    forfeited_by: int | None = None,
) -> bool:
    """Have the table closed, and any match in play abandoned or forfeited. The first order stands.

    False if it was closed already.
    """
    still_open = Series.objects.open().filter(pk=series.pk)
    ordered = still_open.filter(close_ordered=False).update(
        close_ordered=True, closed_by=by, close_reason=reason or "", forfeited_by=forfeited_by
    )
    _check_now([series.pk])
    return bool(ordered) or still_open.exists()


def close_orders(among: Collection[str]) -> dict[str, Close]:
    """The command for each of these tables that is open and must close."""
    gone = [
        Q(player_0=None) | Q(player_0__is_active=False),
        Q(player_1=None, bot_level="", solo=False) | Q(player_1__is_active=False),
    ]
    doomed = Series.objects.open().filter(Q(close_ordered=True) | gone[0] | gone[1], pk__in=among)
    orders = {}
    for pk, bot, solo, by, reason, loser, *active in doomed.values_list(
        *("pk", "bot_level", "solo", "closed_by", "close_reason", "forfeited_by"),
        *("player_0__is_active", "player_1__is_active"),
    ):
        missing = [seat for seat in BOTH if not (active[seat] or (seat == 1 and (bot or solo)))]
        orders[str(pk)] = Close(
            forfeited_by=missing[0] if len(missing) == 1 else loser,
            by=ClosedBy.ACCOUNT_GONE if missing else ClosedBy(by or ClosedBy.STAFF),
            reason=CloseReason(reason) if reason else None,
        )
    return orders


def _check_now(table_ids: Iterable[UUID]) -> None:
    if tables := [str(pk) for pk in table_ids]:
        tell(ANYONE, {"type": CHECK_TABLES, "tables": tables})
