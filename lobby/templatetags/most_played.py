from typing import Any

from django import template

from games.history import opponents
from games.history.profiles import Figures
from lobby.models import User
from lobby.moderation.blocks import blocked_ids

MAX_SHOWN = 5

register = template.Library()


@register.inclusion_tag("lobby/most_played.html")
def most_played(user: User, people: Figures) -> dict[str, Any]:
    """The profile's records against the people whom `user` has played most, blocks aside."""
    if not people.by_opponent:
        return {}
    # If blocking an alias removed a name from this list, it would show whose alias it was.
    blocked = blocked_ids(user.pk, by_alias_too=False)
    records = [
        (who, each) for who, each in people.by_opponent.items() if who and who not in blocked
    ]
    records.sort(key=lambda item: -item[1].matches)
    return {"opponents": opponents.named(records[:MAX_SHOWN])}
