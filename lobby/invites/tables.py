"""A player's tables in progress, and the limit on their number."""

import msgspec
from django.utils import timezone
from django.utils.translation import ngettext

from games.models import Series
from games.models.series import SeriesQuerySet
from games.names import TWIN
from games.rules.score import Options
from games.series.closing import close_table
from games.series.opening import MAX_TABLES, has_too_many_tables, open_table, open_twin_table
from games.table.reflexes import Reflexes
from games.table.results import ClosedBy
from games.table.terms import Level
from lobby.errors import RefusedError
from lobby.models import Invite

_IN_PROGRESS = Series.objects.in_play().filter(close_ordered=False).order_by("-created_at")


def in_progress(user_id: int) -> SeriesQuerySet:
    """Newest first. Leaves out those that are about to close."""
    return _IN_PROGRESS.open_for(user_id)


def undealt(one_id: int, other_id: int) -> SeriesQuerySet:
    return in_progress(one_id).named().played_by(other_id).filter(matches=None)


def check_limit(user_id: int | None) -> None:
    if user_id and has_too_many_tables(user_id) and not _oldest_with_a_bot(user_id):
        sentence = ngettext(
            "You have %(count)s game going. Finish or resign it, or wait for it to close.",
            "You have %(count)s games going. Finish or resign one, or wait for it to close.",
            MAX_TABLES,
        )
        raise RefusedError(sentence % {"count": MAX_TABLES})


def start(host_id: int, opponent: int | Level, options: Options) -> Series:
    """Open a table. A player who is at the limit gives up their oldest game with a bot for it."""
    for user_id in [host_id] if isinstance(opponent, Level) else [host_id, opponent]:
        free_a_slot(user_id)
    if not isinstance(opponent, Level):  # Neither is waiting for anyone any more.
        places = Invite.objects.open().filter(kind=Invite.Kind.OPEN, host__in=(host_id, opponent))
        places.update(cancelled_at=timezone.now())
    return open_table(host_id, opponent, options)


def start_like(table: Series, options: Options, level: Level | None) -> Series:
    """Another table for the same player, with the same bot unless `level` names one."""
    assert table.player_0_id
    if level or table.bot_level != TWIN:
        return start(table.player_0_id, level or Level(table.bot_level), options)
    free_a_slot(table.player_0_id)
    return open_twin_table(table.player_0_id, msgspec.convert(table.reflexes, Reflexes), options)


def free_a_slot(user_id: int) -> None:
    if has_too_many_tables(user_id) and (oldest := _oldest_with_a_bot(user_id)):
        close_table(oldest, ClosedBy.PLAYER)


def _oldest_with_a_bot(user_id: int) -> Series | None:
    return in_progress(user_id).exclude(bot_level="").last()
