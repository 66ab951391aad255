"""Which bot to offer, so that a child need not pick `gentle` every time."""

from django.db.models import Exists, OuterRef
from django.http import HttpRequest

from games.models import Match, Series
from games.table.state import Level

SESSION_KEY = "bot_level"


def remember(request: HttpRequest, level: Level | None) -> None:
    if level and request.session.get(SESSION_KEY) != level:
        request.session[SESSION_KEY] = level.value


def preferred(request: HttpRequest) -> Level:
    """The level last chosen in this browser or for a rematch, or else the one last played."""
    level = request.session.get(SESSION_KEY, "")
    if request.user.pk:
        played = Series.objects.filter(player_0=request.user.pk, bot_level__in=list(Level))
        # A rematch changes the level over the socket, which cannot write to the session.
        moved_on = Exists(Match.objects.filter(series=OuterRef("pk"), own_bot_level=level))
        latest = played.order_by("-created_at").values_list("bot_level", moved_on).first()
        if latest and (latest[1] or not level):
            level = latest[0]
    return Level(level or Level.CASUAL)
