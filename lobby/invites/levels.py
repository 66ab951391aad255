"""Which bot to offer, so that a child need not pick `gentle` every time."""

from django.http import HttpRequest

from games.models import Series
from games.names import TWIN
from games.table.terms import Level

SESSION_KEY = "bot_level"


def remember(request: HttpRequest, level: Level | None) -> None:
    if level and request.session.get(SESSION_KEY) != level:
        request.session[SESSION_KEY] = level.value


def preferred(request: HttpRequest) -> Level:
    """The level last chosen in this browser or for a rematch, or else the one last played."""
    level = request.session.get(SESSION_KEY, "")
    if request.user.pk:
        played = (
            Series.objects.filter(player_0=request.user.pk)
            .exclude(bot_level="")
            .exclude(bot_level=TWIN)
        )
        latest = played.order_by("-created_at").first()
        # A rematch changes the level over the socket, which cannot write to the session.
        if latest and (not level or latest.matches.filter(own_bot_level=level).exists()):
            level = latest.bot_level
    return Level(level or Level.CASUAL)
