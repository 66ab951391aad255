"""What invites of every kind share: making, accepting and cancelling one."""

from datetime import timedelta
from enum import StrEnum

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import ngettext

from games.models import Series
from games.models.options import as_fields
from games.rules.score import Options
from games.table.terms import Level
from lobby import notifications, other_codes, reach
from lobby.errors import RefusedError
from lobby.invites import tables
from lobby.models import Invite, User
from lobby.models.invites import INVITE_LIFE
from lobby.models.users import has_account
from realtime.access.privacy import is_open_to_strangers

Kind = Invite.Kind

MAX_OPEN_INVITES = 20
PLACE_LIFE = timedelta(minutes=30)
"""Waiting for anyone means "now", so it lapses long before a link or a challenge does."""


class Obstacle(StrEnum):
    USED = "used"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    SIGN_IN = "sign_in"
    NOT_FOR_YOU = "not_for_you"
    SHELTERED = "sheltered"
    PLAYER_GONE = "player_gone"
    """The other player's account was deleted or banned."""


def obstacle(invite: Invite, visitor: User | AnonymousUser) -> Obstacle | None:
    """Why `visitor` can neither take the seat nor, as the host, wait for someone to."""
    if invite.accepted_at:
        return Obstacle.USED
    if invite.lost_invitee or (invite.invitee and not invite.invitee.is_active):
        return Obstacle.PLAYER_GONE if visitor == invite.host else Obstacle.CANCELLED
    if invite.declined and visitor.pk in (invite.host_id, invite.invitee_id):
        return Obstacle.DECLINED
    unlisted = invite.kind == Kind.OPEN and not settings.SPEED_OPEN_TABLES
    is_childs_link = invite.kind != Kind.CHALLENGE and invite.host.is_sheltered
    if invite.cancelled_at or unlisted or is_childs_link or not invite.host.is_active:
        return Obstacle.CANCELLED
    if not invite.is_open:
        return Obstacle.EXPIRED
    if visitor == invite.host:
        return None
    if invite.kind == Kind.OPEN and not may_play_anyone(visitor):
        return (
            Obstacle.SHELTERED
            if isinstance(visitor, User) and visitor.in_care
            else Obstacle.SIGN_IN
        )
    if invite.invitee_id not in (None, visitor.pk):
        return Obstacle.NOT_FOR_YOU if has_account(visitor) else Obstacle.SIGN_IN
    if reach.may_meet(invite.host_id, visitor.pk):
        return None
    is_sheltered = isinstance(visitor, User) and visitor.is_sheltered
    return Obstacle.SHELTERED if is_sheltered else Obstacle.NOT_FOR_YOU


def guests_may_play_anyone() -> bool:
    """Where strangers can sign up, a guest is too easy to replace for a block to hold."""
    return not is_open_to_strangers()


def may_play_anyone(visitor: User | AnonymousUser) -> bool:
    """Never a child in a leader's care, even one who may use links."""
    if isinstance(visitor, User) and visitor.in_care:
        return False
    return settings.SPEED_OPEN_TABLES and (has_account(visitor) or guests_may_play_anyone())


def make_link(host: User, options: Options) -> Invite:
    return create(host, Kind.LINK, options)


@transaction.atomic
def accept(invite: Invite, player: User | Level) -> Invite:
    """Give `player` the second seat if they may have it. Returns the invite, read again."""
    if isinstance(player, User):
        User.objects.lock_pair(invite.host, player)  # Each may be taking the other's invite.
    # The lock lets only one of two people who press Join together find the invite open.
    invite = Invite.objects.select_for_update().get(pk=invite.pk)
    if player == invite.host or obstacle(
        invite, player if isinstance(player, User) else invite.host
    ):
        return invite
    invite.series_id = _table_for(invite, player).pk
    invite.accepted_at = timezone.now()
    invite.accepted_by = player if isinstance(player, User) else None
    invite.save()
    _announce(invite)
    return invite


def cancel(invite: Invite, by: User) -> None:
    """The host takes an invite back, or the invitee declines it."""
    still_open = Invite.objects.open().filter(pk=invite.pk)
    if still_open.update(cancelled_at=timezone.now(), declined=by.pk != invite.host_id):
        _announce(invite)


def crossed_table(invite: Invite, user_id: int) -> Series | None:
    """The table where its host already waits, after accepting this player's own invite."""
    return tables.undealt(invite.host_id, user_id).filter(player_0=user_id).first()


def _table_for(invite: Invite, player: User | Level) -> Series:
    if isinstance(player, Level):
        return tables.start(invite.host_id, player, invite.options)
    return crossed_table(invite, player.pk) or tables.start(
        invite.host_id, player.pk, invite.options
    )


def create(host: User, kind: Kind, options: Options, invitee: User | None = None) -> Invite:
    if settings.SPEED_RATE_LIMITS and host.invites.open().count() >= MAX_OPEN_INVITES:
        sentence = ngettext(
            "You have %(count)s invite waiting. Cancel it first.",
            "You have %(count)s invites waiting. Cancel one first.",
            MAX_OPEN_INVITES,
        )
        raise RefusedError(sentence % {"count": MAX_OPEN_INVITES})
    expires_at = timezone.now() + (PLACE_LIFE if kind == Kind.OPEN else INVITE_LIFE)
    while True:
        invite = Invite(
            host=host, kind=kind, invitee=invitee, expires_at=expires_at, **as_fields(options)
        )
        if other_codes.path_for(invite.code):
            continue
        try:
            with transaction.atomic():
                invite.save()
        except IntegrityError:
            if not Invite.objects.filter(code=invite.code).exists():
                raise
        else:
            _announce(invite)
            return invite


def _announce(invite: Invite) -> None:
    notifications.tell(invite.host_id, invite.invitee_id, invite.accepted_by_id)
