from typing import Any

from django import template

from lobby.templatetags.pictures import picture
from rooms.models import Member, Room

OFFERED_ROOMS = 2

register = template.Library()


@register.inclusion_tag("rooms/current_rooms.html", takes_context=True)
def current_rooms(context: template.Context) -> dict[str, Any]:
    """Links from the front page to the rooms that the player is in."""
    user_id = context["user"].pk
    return {"rooms": Room.objects.lately_of(user_id)[:OFFERED_ROOMS] if user_id else []}


@register.simple_tag(takes_context=True)
def member_picture(context: template.Context, member: Member) -> str:
    return picture(context["state"].pictures.get(member.pk))
