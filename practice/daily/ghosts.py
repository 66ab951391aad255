"""Whose run a player can race. A ghost is only a pace: the times at which its cards went."""

from django.utils.translation import gettext as _

from lobby import friends
from lobby.models import User
from lobby.refusals import RefusedError
from practice.daily import deals, results
from practice.models import Run


def find(player: User, asked: str) -> Run | None:
    """`asked` is "me", a friend's id, or nothing. Raises `RefusedError`."""
    if not (asked := asked.strip().lower()):
        return None
    allowed = {"me": player.pk} | {
        str(pk): pk for pk in (player.pk, *friends.friend_ids(player.pk))
    }
    runs = Run.objects.filter(deal__day=deals.today(), player__is_active=True)
    if asked in allowed and (ghost := results.best(runs.filter(player=allowed[asked]))):
        return ghost
    raise RefusedError(_("You can race yourself or a friend, once they have finished today."))


def name_of(ghost: Run, player_id: int) -> str:
    # Translators: The name of the pace that you race against: your own quickest run.
    return _("Your best") if ghost.player_id == player_id else str(ghost.player)
