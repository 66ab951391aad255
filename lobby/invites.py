"""Making and accepting invites."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from games.series import open_table
from games.table.state import Level
from lobby.models import Invite, User


def create(host: User) -> Invite:
    while True:
        invite = Invite(host=host)
        try:
            with transaction.atomic():
                invite.save()
        except IntegrityError:
            if not Invite.objects.filter(code=invite.code).exists():
                raise
        else:
            return invite


@transaction.atomic
def accept(invite: Invite, player: User | Level) -> Invite:
    """Give `player` the second seat if it is still free. Gives the invite as it then stands."""
    # The lock lets only one of two people who press Join together find the invite open.
    invite = Invite.objects.select_for_update().get(pk=invite.pk)
    if invite.is_open and player != invite.host:
        series = open_table(invite.host_id, player if isinstance(player, Level) else player.pk)
        invite.accepted_at = timezone.now()
        invite.accepted_by = player if isinstance(player, User) else None
        invite.series_id = series.pk
        invite.save()
    return invite
