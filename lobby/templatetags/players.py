"""Buttons that act on a player whose name is on the page."""

from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser

from games.models import Series
from lobby.live import renames
from lobby.models import User
from lobby.moderation import blocks, known_players, player_tokens
from lobby.moderation.known_players import KnownPlayer

register = template.Library()
register.filter("names_key", renames.key_of)


@register.filter
def token_for(shown: User | KnownPlayer, viewer: User) -> str:
    """The token in the addresses of this player's buttons."""
    known = KnownPlayer.by_name(shown) if isinstance(shown, User) else shown
    return player_tokens.token_for(viewer, known)


@register.simple_tag
def opponent_of(viewer: User | AnonymousUser, series: Series) -> dict[str, Any] | None:
    """The person in the other seat, if there is one."""
    if not isinstance(viewer, User) or not (known := known_players.opponent_at(series, viewer)):
        return None
    return {
        "name": known.name,
        "token": player_tokens.token_at(series, viewer, known),
        "is_blocked": blocks.has_blocked(viewer, known),
    }


@register.inclusion_tag("lobby/block_or_report.html", takes_context=True)
def block_or_report(
    context: template.Context, shown: User | KnownPlayer | Series
) -> dict[str, Any]:
    """A link to the page for this player, or for the opponent at this table."""
    viewer = context["user"]
    if isinstance(shown, Series):
        return opponent_of(viewer, shown) or {}
    if not isinstance(viewer, User) or viewer == shown:
        return {}
    return {"name": str(shown), "token": token_for(shown, viewer)}
