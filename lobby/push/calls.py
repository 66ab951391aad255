"""The only two things that are ever sent, and to whom."""

from datetime import timedelta
from typing import NamedTuple

import msgspec
from django.utils import timezone, translation
from django.utils.translation import gettext, gettext_noop

from games.bidi import isolate
from games.models import Series
from lobby.accounts.devices import rows
from lobby.friends import presence
from lobby.invites import waiting_room
from lobby.limits import Limit, TooManyError, spend_all
from lobby.models import Invite, PushSubscription, User

BY_CALLER = Limit("notifications of a kind from one player to another", most=1, minutes=10)
TO_PLAYER = Limit("notifications to a player", most=10, minutes=60)
WAITS_FOR = timedelta(minutes=10)

CHALLENGE = gettext_noop("%(name)s challenges you!")
WAITING = gettext_noop("%(name)s is waiting at the table")


class Call(NamedTuple):
    title: str
    caller: User
    player: User
    invite: Invite
    life: timedelta
    """How long a push service may hold it for a phone that is off."""


class Delivery(NamedTuple):
    subscription: PushSubscription
    payload: bytes
    life: timedelta


def for_challenge(invite_id: int) -> Call | None:
    """None if it has been answered meanwhile."""
    invites = Invite.objects.open().select_related("host", "invitee")
    if not (invite := invites.filter(pk=invite_id).first()) or not invite.invitee:
        return None
    return Call(CHALLENGE, invite.host, invite.invitee, invite, invite.expires_at - timezone.now())


def for_waiting(table_id: str, user_id: int) -> Call | None:
    """Only at a table that one of the two invited the other to, which Play anyone's is not."""
    table, user = (
        Series.objects.filter(pk=table_id).first(),
        User.objects.filter(pk=user_id).first(),
    )
    joined = table and user and waiting_room.at_table(table, user)
    if not (user and joined) or joined.invite.kind == Invite.Kind.OPEN:
        return None
    return Call(WAITING, user, joined.other, joined.invite, WAITS_FOR)


def deliveries(call: Call) -> list[Delivery]:
    """Counts it against the limits. A player who is at a table is told there, and not by this."""
    player = call.player
    subscribed = PushSubscription.objects.filter(device__user=player)
    if not subscribed.exists() or presence.current().filter(user=player, playing=True).exists():
        return []
    try:
        spend_all({BY_CALLER: (call.title, call.caller.pk, player.pk), TO_PLAYER: player.pk})
    except TooManyError:
        return []
    return [
        Delivery(each, _payload(call, player.language or each.language), call.life)
        for each in subscribed.filter(device__in=rows.of_player(player))
    ]


def _payload(call: Call, language: str) -> bytes:
    """`lobby/worker.js` shows it. It names the player, since a tablet may have several."""
    with translation.override(language):
        return msgspec.json.encode(
            {
                "title": gettext(call.title) % {"name": isolate(call.caller)},
                # Translators: A notification's second line. The name is the reader's own.
                "body": gettext("Tap to play, %(name)s.") % {"name": isolate(call.player)},
                "url": call.invite.get_absolute_url(),
                "lang": language,
            }
        )
