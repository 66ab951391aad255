"""Buttons that act on a player whose name is on the page."""

from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser

from games.models import Series
from lobby import friends, sightings
from lobby.models import Report, User

register = template.Library()


@register.filter
def seen_by(player: User, viewer: User) -> str:
    """The token in the addresses of this player's buttons."""
    return sightings.token_for(viewer, player)


@register.simple_tag
def opponent_of(viewer: User | AnonymousUser, series: Series) -> dict[str, Any] | None:
    """The person in the other seat, if there is one."""
    if not isinstance(viewer, User) or not (player := sightings.opponent_at(series, viewer)):
        return None
    return {
        "name": str(player),
        "token": sightings.token_for(viewer, player, series),
        "is_blocked": friends.has_blocked(viewer, player),
    }


@register.inclusion_tag("lobby/block_or_report.html", takes_context=True)
def block_or_report(context: template.Context, shown: User | Series) -> dict[str, Any]:
    """A link to the page for this player, or for the opponent at this table."""
    viewer = context["user"]
    if isinstance(shown, Series):
        return opponent_of(viewer, shown) or {}
    if not isinstance(viewer, User) or viewer == shown:
        return {}
    return {"name": str(shown), "token": sightings.token_for(viewer, shown)}


@register.simple_tag
def waiting_reports() -> int:
    return Report.objects.waiting().count()
