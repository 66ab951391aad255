"""Names that players have reported."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from lobby.errors import RefusedError
from lobby.limits import Limit, spend_all
from lobby.models import Report, User
from lobby.moderation.known_players import KnownPlayer

BY_PLAYER = Limit("reports by player", most=10, minutes=60)
BY_ADDRESS = Limit("reports by address", most=100, minutes=60)
"""Anyone can become a new guest, so a limit for each player is not enough."""


@transaction.atomic
def report(reporter: User, known: KnownPlayer, address: str) -> None:
    """Report the name to staff. A repeat of a report that is still waiting is ignored."""
    player, name, is_alias = known
    if reporter == player:
        raise RefusedError(_("That is you."))
    User.objects.lock_pair(reporter, player)
    if not is_waiting(reporter, known):
        spend_all({BY_PLAYER: reporter.pk, BY_ADDRESS: address})
        Report.objects.create(reporter=reporter, player=player, name=name, is_alias=is_alias)


def is_waiting(reporter: User, known: KnownPlayer) -> bool:
    own = Report.objects.waiting().filter(reporter=reporter)
    return own.filter(player=known.player, name=known.name, is_alias=known.is_alias).exists()


def close(report: Report, state: Report.State) -> bool:
    """False if it was closed already."""
    still_waiting = Report.objects.waiting().filter(pk=report.pk)
    return bool(still_waiting.update(state=state, closed_at=timezone.now()))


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
        known = KnownPlayer(moved.player, moved.name, moved.is_alias)
        if waits and moved.reporter and is_waiting(moved.reporter, known):
            moved.delete()
        else:
            moved.save(update_fields=["player", "reporter"])
