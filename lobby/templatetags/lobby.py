from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser

from games.bidi import isolate_both
from games.models import Series
from lobby import friends, overview
from lobby.models import Invite, User

register = template.Library()


@register.inclusion_tag("lobby/alerts.html", takes_context=True)
def alerts(context: template.Context) -> dict[str, Any]:
    """What someone else is waiting on, for every page but the table."""
    user: User = context["user"]
    games = [] if context.get("is_lobby") else overview.games_with_people(user)[:1]
    return {
        "challenges": [] if user.is_guest else overview.challenges_to(user),
        "games": games,
        "is_lobby": context.get("is_lobby"),
    }


@register.simple_tag
def possible_friend(series: Series, user: User | AnonymousUser) -> User | None:
    """The opponent, if both have accounts and are not friends yet."""
    if not isinstance(user, User) or user.is_guest:
        return None
    opponent = overview.opponent_account(series, user)
    return opponent if opponent and not friends.are_friends(user.pk, opponent.pk) else None


@register.inclusion_tag("lobby/terms.html")
def terms(invite: Invite, as_host: bool = False) -> dict[str, list[str]]:
    names = ("you", str(invite.invitee or "they")) if as_host else (str(invite.host), "you")
    return {"terms": invite.describe_options(isolate_both(names))}
