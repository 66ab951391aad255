"""What other apps' pages show of groups."""

from datetime import date
from typing import Any

from django import template
from django.utils.formats import date_format
from django.utils.translation import pgettext

from games.days import day_of
from groups import roster
from groups.models import Group, Member
from groups.nights import evenings
from groups.standings import periods, ranking
from groups.views.base import bring_up_to_date
from rooms.models import Room

ON_THE_FRONT_PAGE = 2
ON_THE_BIG_SCREEN = 12

register = template.Library()
register.filter("site_day", day_of)


@register.filter
def day(value: date) -> str:
    return date_format(value, pgettext("date format", "j M Y"))


@register.simple_tag(takes_context=True)
def own_groups(context: template.Context) -> list[tuple[Group, bool]]:
    """For the front page, each with whether it is calling them to a game night."""
    if not (user_id := context["user"].pk):
        return []
    places = Member.objects.current().filter(user=user_id).select_related("group").order_by("pk")
    found = [(each.group, evenings.is_wanted(each)) for each in places]
    return sorted(found, key=lambda each: not each[1])[:ON_THE_FRONT_PAGE]


@register.simple_tag(takes_context=True)
def calling_groups(context: template.Context) -> list[Group]:
    user_id = context["user"].pk
    return [each.group for each in evenings.calls_to(user_id)] if user_id else []


@register.simple_tag(takes_context=True)
def led_alone(context: template.Context) -> list[Group]:
    """The groups that would have no leader without this player."""
    led = context["user"].group_places.leaders().select_related("group")
    return [each.group for each in led if each.group.members.leaders().count() == 1]


@register.simple_tag
def season_beside(room: Room) -> dict[str, Any] | None:
    """For the big screen."""
    if not (room.members_only and (group := Group.objects.filter(evenings__room=room).first())):
        return None
    bring_up_to_date(group)
    period = periods.current(group.seasons.all())
    lines = ranking.lines(group, period, roster.of(group))
    return {"period": period, "lines": [each for each in lines if each.place][:ON_THE_BIG_SCREEN]}
