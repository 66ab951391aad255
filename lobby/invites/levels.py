"""Which bot to offer, so that a child need not pick `gentle` every time."""

from uuid import UUID

from django.http import HttpRequest

from games.models import Match, Series
from games.names import TWIN
from games.table.terms import Level
from lobby.models import User

_WITH_BOTS = (
    Series.objects.exclude(bot_level="")
    .exclude(bot_level=TWIN)
    .order_by("-created_at")
    .values_list("pk", "bot_level", named=True)
)


def remember(request: HttpRequest, level: Level | None) -> None:
    if level and isinstance(request.user, User):
        request.user.change(last_level=level.value)


def preferred(request: HttpRequest) -> Level:
    """The level that they last chose, here or for a rematch, or else the one last played."""
    level = ""
    if isinstance(request.user, User):
        level = request.user.last_level or request.session.get("bot_level", "")  # As in 0.2.0.
        latest = _WITH_BOTS.filter(player_0=request.user.pk).first()
        # A rematch changes the level over the socket, which does not store it here.
        if latest and latest.bot_level != level and (not level or _moved_on_from(latest.pk, level)):
            level = latest.bot_level
    return Level(level or Level.CASUAL)


def _moved_on_from(table_id: UUID, level: str) -> bool:
    return Match.objects.filter(series=table_id, own_bot_level=level).exists()
