"""Ending sockets and tables from outside the game: signing out, a ban, a deletion, an admin.

The order is always a fact in SQL, which every server checks every few seconds. The broadcast only
makes them look at once. So it works from any process, and survives a lost message or a restart.
"""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from games.live.relay import broadcast
from games.models import Series
from games.rules.pairs import BOTH
from games.table.commands import Close
from games.table.results import ClosedBy

LOOK_AGAIN = "oversight.look"
BATCH = 500


class Pass(NamedTuple):
    """What a socket was let in on."""

    user_id: int
    session_key: str
    password: str
    """The hash. Changing the password ends every session that began before."""


def session_ended(user_id: int) -> None:
    broadcast({"type": LOOK_AGAIN, "users": [user_id], "tables": False})


def account_changed(user_id: int) -> None:
    """After a ban, a deletion or a new password. A player who is gone forfeits a match in play."""
    broadcast({"type": LOOK_AGAIN, "users": [user_id], "tables": True})


def close_table(series: Series, by: ClosedBy = ClosedBy.STAFF) -> bool:
    """Have the table closed and any match in play abandoned. False if it was closed already."""
    ordered = Series.objects.open().filter(pk=series.pk).update(close_ordered=True, closed_by=by)
    broadcast({"type": LOOK_AGAIN, "users": [], "tables": True})
    return bool(ordered)


def admit(session_key: str) -> Pass | None:
    """A pass for the active user whom this session stands for, if there is one."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = auth.get_user(request)
    return Pass(user.pk, session_key, user.password) if user.is_authenticated else None


def is_banned(session_key: str) -> bool:
    """Whether this session's user has been switched off by staff."""
    user_id = SessionStore(session_key).get(auth.SESSION_KEY)
    banned = auth.get_user_model().objects.filter(is_active=False)
    return user_id is not None and banned.filter(pk=user_id).exists()


def lapsed(passes: Collection[Pass]) -> list[Pass]:
    """Those that no longer stand for a signed-in, active user."""
    found, listed = [], list(passes)
    for start in range(0, len(listed), BATCH):
        batch = listed[start : start + BATCH]
        sessions = Session.objects.filter(
            pk__in=[each.session_key for each in batch], expire_date__gt=timezone.now()
        )
        users = auth.get_user_model().objects.filter(
            pk__in=[each.user_id for each in batch], is_active=True
        )
        keys, passwords = (
            set(sessions.values_list("pk", flat=True)),
            dict(users.values_list("pk", "password")),
        )
        found += [
            each
            for each in batch
            if each.session_key not in keys or passwords.get(each.user_id) != each.password
        ]
    return found


def tables_to_close() -> dict[str, int | None]:
    """Open tables that must close, each with the seat that forfeits, if one does."""
    return {table_id: order.forfeited_by for table_id, order in close_orders().items()}


def close_orders() -> dict[str, Close]:
    """The command for each open table that must close."""
    gone = [
        Q(player_0=None) | Q(player_0__is_active=False),
        Q(player_1=None, bot_level="") | Q(player_1__is_active=False),
    ]
    doomed = Series.objects.open().filter(Q(close_ordered=True) | gone[0] | gone[1])
    orders = {}
    for pk, bot, by, *active in doomed.values_list(
        "pk", "bot_level", "closed_by", "player_0__is_active", "player_1__is_active"
    ):
        missing = [seat for seat in BOTH if not (active[seat] or (seat == 1 and bot))]
        orders[str(pk)] = Close(
            forfeited_by=missing[0] if len(missing) == 1 else None,
            by=ClosedBy.ACCOUNT_GONE if missing else ClosedBy(by or ClosedBy.STAFF),
        )
    return orders
