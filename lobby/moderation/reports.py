"""Names that players have reported, and what staff do about them."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from lobby import notifications
from lobby.accounts import names
from lobby.errors import RefusedError
from lobby.friends import friends
from lobby.limits import Limit, spend_all
from lobby.models import Report, User
from lobby.moderation import aliases

BY_PLAYER = Limit("reports by player", most=10, minutes=60)
BY_ADDRESS = Limit("reports by address", most=100, minutes=60)
"""Anyone can become a new guest, so a limit for each player is not enough."""


@transaction.atomic
def report(
    reporter: User, player: User, name: str, address: str, *, is_alias: bool = False
) -> None:
    """Put `name` before staff. A repeat of a report that is still waiting counts for nothing."""
    if reporter == player:
        raise RefusedError(_("That is you."))
    friends.lock_pair(reporter, player)
    if not is_waiting(reporter, player, name, is_alias=is_alias):
        spend_all({BY_PLAYER: reporter.pk, BY_ADDRESS: address})
        Report.objects.create(reporter=reporter, player=player, name=name, is_alias=is_alias)


def is_waiting(reporter: User, player: User, name: str, *, is_alias: bool = False) -> bool:
    own = Report.objects.waiting().filter(reporter=reporter)
    return own.filter(player=player, name=name, is_alias=is_alias).exists()


def close(report: Report, state: Report.State) -> bool:
    """False if it was closed already."""
    still_waiting = Report.objects.waiting().filter(pk=report.pk)
    return bool(still_waiting.update(state=state, closed_at=timezone.now()))


def replace_name(player: User) -> None:
    """Give `player` a name that says nothing."""
    replaced = player.replaced_name or str(player)  # They may not have seen the last change yet.
    if player.nickname:
        player.nickname, player.replaced_name = "", replaced
        player.save(update_fields=["nickname", "replaced_name"])
    else:
        _rename(player, replaced)
    notifications.tell_everyone()


def replace_alias(player: User, alias: str) -> str:
    """Put a name that says nothing wherever `player` is known as `alias`. Gives that name."""
    new = _neutral_name()
    aliases.replace(player, alias, new)
    notifications.tell_everyone()
    return new


@transaction.atomic
def move_reports(guest: User, account: User) -> None:
    """Reports by and of a guest follow their games to `account`. One between the two stays."""
    theirs = Report.objects.filter(Q(reporter=guest) | Q(player=guest))
    for moved in theirs.exclude(reporter=account).exclude(player=account):
        if moved.player == guest:
            moved.player = account
        else:
            moved.reporter = account
        waits = moved.state == Report.State.WAITING
        if (
            waits
            and moved.reporter
            and is_waiting(moved.reporter, moved.player, moved.name, is_alias=moved.is_alias)
        ):
            moved.delete()
        else:
            moved.save(update_fields=["player", "reporter"])


def _rename(player: User, replaced: str) -> None:
    while True:
        with suppress(ValidationError):  # It is taken.
            names.save_with_name(player, _neutral_name(), only_name=True, replaced=replaced)
            return


def _neutral_name() -> str:
    """A word of all the site's languages, since the player's own is not known."""
    return names.with_number("Koala", digits=6)
