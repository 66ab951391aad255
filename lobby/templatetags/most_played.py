from typing import Any

from django import template

from games import opponents
from games.profiles import Figures
from lobby.friends import blocked_ids
from lobby.models import User

MAX_SHOWN = 5

register = template.Library()


@register.inclusion_tag("lobby/most_played.html")
def most_played(user: User, people: Figures) -> dict[str, Any]:
    """The profile's records against the people whom `user` has played most, blocks aside."""
    blocked = blocked_ids(user.pk)
    records = [(who, record) for who, record in people.by_opponent.items() if who]
    records.sort(key=lambda item: -sum(item[1]))
    shown = [(who, record) for who, record in records if who not in blocked][:MAX_SHOWN]
    return {"opponents": opponents.named(shown)}
