from typing import Any

from django import template

from games.history import opponents
from games.history.opponents import HeadToHead, Records
from games.history.profiles import Figures, Variant
from games.history.totals import Who
from lobby.models import User
from lobby.moderation.blocks import blocked_ids

MAX_SHOWN = 5

register = template.Library()


@register.inclusion_tag("lobby/most_played.html")
def most_played(user: User, people: Figures, variants: list[Variant]) -> dict[str, Any]:
    """The profile's records against the people whom `user` has played most, blocks aside."""
    others = [variant.people for variant in variants]
    met = dict.fromkeys(who for figures in (people, *others) for who in figures.by_opponent)
    if not met:
        return {}
    # If blocking an alias removed a name from this list, it would show whose alias it was.
    blocked = blocked_ids(user.pk, by_alias_too=False)
    records = [
        (who, Records(_added(who, [people]), _added(who, others)))
        for who in met
        if who and who not in blocked
    ]
    records.sort(key=lambda item: -item[1].matches)
    return {"opponents": opponents.named(records[:MAX_SHOWN])}


def _added(who: Who, figures: list[Figures]) -> HeadToHead:
    found = [each.by_opponent[who] for each in figures if who in each.by_opponent]
    return HeadToHead(*(sum(record[place] for record in found) for place in range(3)))
