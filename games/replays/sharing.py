"""Links that let anyone watch a round's replay."""

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.models import ReplayLink, Round
from games.models.links import TOKEN
from games.models.series import seats_sheltered_player
from games.rules.pairs import Pair
from realtime.access.privacy import is_private

NEUTRAL_NAMES = (_("Player 1"), _("Player 2"))


def share(round_: Round, seat: int) -> ReplayLink:
    """Asking again gives the same link."""
    return ReplayLink.objects.get_or_create(round=round_, seat=seat)[0]


def stop(round_: Round) -> None:
    """Ends both players' links, because each shows both names."""
    round_.links.all().delete()


def working_links() -> QuerySet[ReplayLink]:
    """Those whose maker has not been banned or deleted, and that show no sheltered child."""
    return ReplayLink.objects.filter(
        Q(seat=0, round__match__series__player_0__is_active=True)
        | Q(seat=1, round__match__series__player_1__is_active=True)
    ).exclude(seats_sheltered_player("round__match__series__"))


def find(pasted: str) -> ReplayLink | None:
    """The link with this token, in any case and with anything after it."""
    if (token := TOKEN.match(pasted.lower())) is None:
        return None
    players = ("round__match__series__player_0", "round__match__series__player_1")
    return working_links().select_related(*players).filter(token=token[0]).first()


def names_for(request: HttpRequest, names: Pair[str], bot_level: str) -> Pair[str]:
    """The names that the holder of a link may see. On a private site it takes an account."""
    # A guest may be a stranger from before the site was private.
    if (request.user.is_authenticated and not request.user.is_guest) or not is_private(request):
        return names
    first, second = map(str, NEUTRAL_NAMES)
    return first, names[1] if bot_level else second
