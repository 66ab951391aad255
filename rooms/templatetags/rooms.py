from typing import Any

from django import template

from rooms.models import Room

OFFERED_ROOMS = 2

register = template.Library()


@register.inclusion_tag("rooms/current_rooms.html", takes_context=True)
def current_rooms(context: template.Context) -> dict[str, Any]:
    """The way back, for someone who has strayed to the front page."""
    user_id = context["user"].pk
    return {"rooms": Room.objects.lately_of(user_id)[:OFFERED_ROOMS] if user_id else []}
