from django import template

from games.models import Series
from lobby.names.pictures import Picture
from lobby.templatetags.pictures import picture
from rooms.models import Member, Room

OFFERED_ROOMS = 2

register = template.Library()


@register.simple_tag(takes_context=True)
def current_rooms(context: template.Context) -> list[Room]:
    """For the front page, which leads back to them. A group's page has its finished ones."""
    user_id = context["user"].pk
    rooms = Room.objects.lately_of(user_id)[:OFFERED_ROOMS] if user_id else []
    return [
        room
        for room in rooms
        if not room.members_only or room.tournaments.filter(finished_at=None).exists()
    ]


@register.simple_tag(takes_context=True)
def member_picture(context: template.Context, member: Member) -> str:
    return picture(context["state"].pictures.get(member.pk))


@register.simple_tag(takes_context=True)
def seat_pictures(context: template.Context, series: Series) -> list[Picture | None]:
    """For a tile, without loading its players."""
    state = context["state"]
    by_name = {each.nickname: state.pictures.get(pk) for pk, each in state.members.items()}
    return [by_name.get(name) for name in series.names]
