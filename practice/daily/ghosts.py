"""Whose run a player can race. A ghost is only a pace: the times of its cards and flips."""

from django.utils.translation import gettext as _

from games import days
from lobby.errors import RefusedError
from lobby.models import User
from practice.daily import results
from practice.models import Run


def find(player: User, asked: str) -> Run | None:
    """`asked` is "me", a friend's id, or nothing. Raises `RefusedError`.

    It is the run that the page shows: the player's own best, or a friend's first attempt.
    """
    if not (asked := asked.strip().lower()):
        return None
    day = days.today()
    if asked in ("me", str(player.pk)):
        ghost = results.best(results.own(player.pk, day))
    else:
        ghost = {str(run.player_id): run for run in results.board(player.pk, day)}.get(asked)
    if ghost:
        return ghost
    raise RefusedError(_("You can race yourself or a friend, once they have finished today."))


def name_of(ghost: Run, player_id: int) -> str:
    # Translators: The name of the pace that you race against: your own quickest run.
    return _("Your best") if ghost.player_id == player_id else str(ghost.player)
