"""Names that players have reported, and what staff do about them."""

import secrets
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from lobby import friends, names
from lobby.limits import Limit, spend_all
from lobby.live import news
from lobby.models import Report, User
from lobby.refusals import RefusedError

BY_PLAYER = Limit("reports by player", most=10, minutes=60)
BY_ADDRESS = Limit("reports by address", most=100, minutes=60)
"""Anyone can become a new guest, so a limit for each player is not enough."""


@transaction.atomic
def report(reporter: User, player: User, name: str, address: str) -> None:
    """Put `name` before staff. A repeat of a report that is still waiting counts for nothing."""
    if reporter == player:
        raise RefusedError(_("That is you."))
    friends.lock_pair(reporter, player)
    if not is_waiting(reporter, player, name):
        spend_all({BY_PLAYER: reporter.pk, BY_ADDRESS: address})
        Report.objects.create(reporter=reporter, player=player, name=name)


def is_waiting(reporter: User, player: User, name: str) -> bool:
    return Report.objects.waiting().filter(reporter=reporter, player=player, name=name).exists()


def close(report: Report, state: Report.State) -> bool:
    """False if it was closed already."""
    still_waiting = Report.objects.waiting().filter(pk=report.pk)
    return bool(still_waiting.update(state=state, closed_at=timezone.now()))


def replace_name(player: User) -> None:
    """Give `player` a name that says nothing."""
    if player.nickname:
        player.nickname = ""
        player.save(update_fields=["nickname"])
    else:
        _rename(player)
    news.tell_everyone()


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
        if waits and moved.reporter and is_waiting(moved.reporter, moved.player, moved.name):
            moved.delete()
        else:
            moved.save(update_fields=["player", "reporter"])


def _rename(player: User) -> None:
    while True:
        with suppress(ValidationError):  # It is taken.
            names.save_with_name(player, f"Player{secrets.randbelow(1_000_000)}", only_name=True)
            return
