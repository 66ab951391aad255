from collections.abc import Sized
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext as _

from games import wording
from games.bidi import untranslated
from games.table.terms import Terms
from lobby.accounts.access import barriers
from lobby.codes.addresses import reachable_origin
from lobby.invites import challenges, last_terms
from lobby.models import Invite, User
from lobby.views import overview, people

register = template.Library()


@register.inclusion_tag("lobby/alerts.html", takes_context=True)
def alerts(context: template.Context) -> dict[str, Any]:
    """Games and challenges that wait for this player. The table and the front page have their own.

    `besides` is the code of an invite to leave out.
    """
    besides, waiting = context.get("besides") or "", overview.Waiting(context["user"])
    games = waiting.games_with_people(most=1)
    missed = [] if games else waiting.missed()
    return {
        "challenges": [each for each in waiting.challenges() if each.code != besides],
        "games": games,
        "missed": [each for each in missed if each.invite.code != besides][:1],
        "besides": besides,
        "user": context["user"],
    }


@register.simple_tag
def split_to_fit(rows: list[people.Row], *buttons: Sized) -> dict[str, list[people.Row]]:
    shown = people.how_many_fit(rows, sum(map(len, buttons)))
    return {"shown": rows[:shown], "more": rows[shown:]}


@register.inclusion_tag("lobby/terms.html")
def terms(invite: Invite, as_host: bool = False) -> dict[str, list[str]]:
    described = wording.from_seat(invite.options, *_side(invite, as_host))
    return {"terms": [*described, *([_shares(invite, as_host)] if invite.handicap else [])]}


@register.inclusion_tag("lobby/even_up.html")
def even_up(invite: Invite, as_host: bool = False) -> dict[str, Any]:
    if (handicap := challenges.fairer_handicap(invite)) is None:
        return {}
    offer = wording.handicap_from_seat(handicap, *_side(invite, as_host))
    return {"invite": invite, "handicap": handicap, "offer": offer}


@register.simple_tag(takes_context=True)
def chosen_terms(context: template.RequestContext) -> Terms:
    return last_terms.recall(context.request)


def _side(invite: Invite, as_host: bool) -> tuple[int, User | None]:
    """The reader's seat, and their opponent. Someone who waits for anyone is not named."""
    if as_host:
        return 0, invite.invitee
    return 1, None if invite.kind == Invite.Kind.OPEN else invite.host


def _shares(invite: Invite, as_host: bool) -> str:
    seat, other = _side(invite, as_host)
    yours, theirs = invite.options.shares[:: -1 if seat else 1]
    if other and not as_host:
        # Translators: How many cards each player starts with.
        sentence = _("Cards: {name} {theirs}, you {yours}")
    elif other:
        # Translators: How many cards each player starts with.
        sentence = _("Cards: you {yours}, {name} {theirs}")
    else:
        # Translators: How many cards you and your one opponent start with.
        sentence = _("Cards: you {yours}, they {theirs}")
    return format_html(sentence, name=untranslated(other), yours=yours, theirs=theirs)


@register.simple_tag(takes_context=True)
def is_banned(context: template.RequestContext) -> bool:
    return barriers.is_banned(context.request)


@register.simple_tag(takes_context=True)
def was_signed_out(context: template.RequestContext) -> bool:
    return barriers.was_signed_out(context.request)


@register.simple_tag(takes_context=True)
def reachable_url(context: template.Context, path: str) -> str:
    """`path` as a link that opens on someone else's phone."""
    return reachable_origin(context["request"]) + path
