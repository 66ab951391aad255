"""What pages show of the players on this device."""

import json
from typing import Any

from django import template

from games.models import Series
from lobby.accounts.devices import moving, players
from lobby.accounts.guests import whose_games
from lobby.codes.addresses import local_origin
from lobby.models import User

register = template.Library()


@register.simple_tag(takes_context=True)
def players_here(context: template.RequestContext) -> list[players.Player]:
    return players.players(context.request)


@register.simple_tag(takes_context=True)
def seated_here(context: template.RequestContext, series: Series) -> list[players.Player]:
    here = players.players(context.request)
    return [player for player in here if series.seat_of(player.user.pk) is not None]


@register.simple_tag(takes_context=True)
def guest_with_games(context: template.RequestContext) -> dict[str, str] | None:
    name = whose_games.name_to_ask_by(context.request)
    return {"name": name, "answer": whose_games.answer(context.request)} if name else None


@register.simple_tag(takes_context=True)
def local_site(context: template.RequestContext) -> dict[str, Any] | None:
    """Where move.js should try to take this page."""
    origin = local_origin(context.request)
    return {"origin": origin, "id": moving.site_id()} if origin else None


@register.filter
def table_settings(user: User) -> str:
    return json.dumps(user.table_settings or {})
