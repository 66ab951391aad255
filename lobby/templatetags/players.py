"""Buttons that act on a player whose name is on the page."""

from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser

from games.models import Series
from lobby.live import renames
from lobby.models import Report, User
from lobby.moderation import blocks, player_tokens
from lobby.moderation.player_tokens import Sighting

register = template.Library()
register.filter("names_key", renames.key_of)


@register.filter
def seen_by(shown: User | Sighting, viewer: User) -> str:
    """The token in the addresses of this player's buttons. A `Sighting` is of an alias."""
    if isinstance(shown, Sighting):
        return player_tokens.token_for_alias(viewer, shown.player.pk, shown.name)
    return player_tokens.token_for(viewer, shown)


@register.simple_tag
def opponent_of(viewer: User | AnonymousUser, series: Series) -> dict[str, Any] | None:
    """The person in the other seat, if there is one."""
    if not isinstance(viewer, User) or not (seen := player_tokens.seen_at(series, viewer)):
        return None
    return {
        "name": seen.name,
        "token": player_tokens.token_for(viewer, seen.player, series),
        "is_blocked": blocks.has_blocked(viewer, seen.player, seen.alias),
    }


@register.inclusion_tag("lobby/block_or_report.html", takes_context=True)
def block_or_report(context: template.Context, shown: User | Series) -> dict[str, Any]:
    """A link to the page for this player, or for the opponent at this table."""
    viewer = context["user"]
    if isinstance(shown, Series):
        return opponent_of(viewer, shown) or {}
    if not isinstance(viewer, User) or viewer == shown:
        return {}
    return {"name": str(shown), "token": player_tokens.token_for(viewer, shown)}


@register.inclusion_tag("lobby/block_or_report.html", takes_context=True)
def block_or_report_alias(
    context: template.Context, player: User | int | None, alias: str
) -> dict[str, Any]:
    """The same link, for a user or a user's id that the reader knows only as `alias`. No query."""
    viewer, player_id = context["user"], player.pk if isinstance(player, User) else player
    if not isinstance(viewer, User) or not player_id or player_id == viewer.pk:
        return {}
    return {"name": alias, "token": player_tokens.token_for_alias(viewer, player_id, alias)}


@register.simple_tag
def waiting_reports() -> int:
    return Report.objects.waiting().count()
