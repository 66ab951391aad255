"""Invites of all three kinds: links, challenges to a friend, and open tables."""

from datetime import timedelta
from enum import StrEnum

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec.structs import replace

from games.bidi import with_names
from games.history import even_up
from games.models import Series
from games.models.options import as_fields
from games.rules.score import Options
from games.series.closing import close_table
from games.table.results import ClosedBy
from games.table.terms import Level
from lobby import notifications, other_codes
from lobby.errors import RefusedError
from lobby.friends import friends
from lobby.invites import tables
from lobby.limits import Limit
from lobby.models import Block, Invite, User
from lobby.models.invites import INVITE_LIFE

Kind = Invite.Kind

MAX_OPEN_INVITES = 20
OFFER_LIFE = timedelta(minutes=30)
"""A challenge or an open table means "now", so it lapses long before a link does."""
MAX_DECLINES = 3
DECLINES_COUNT_FOR = timedelta(hours=1)
COUNTER_OFFERS = Limit("counter-offers", most=60, minutes=10)


class Obstacle(StrEnum):
    USED = "used"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    SIGN_IN = "sign_in"
    NOT_FOR_YOU = "not_for_you"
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
    if invite.cancelled_at or unlisted or not invite.host.is_active:
        return Obstacle.CANCELLED
    if not invite.is_open:
        return Obstacle.EXPIRED
    if visitor == invite.host:
        return None
    if invite.kind != Kind.LINK and (not isinstance(visitor, User) or visitor.is_guest):
        return Obstacle.SIGN_IN
    if invite.invitee_id not in (None, visitor.pk):
        return Obstacle.NOT_FOR_YOU
    blocked = visitor.pk is not None and Block.objects.between(invite.host_id, visitor.pk).exists()
    return Obstacle.NOT_FOR_YOU if blocked else None


def make_link(host: User, options: Options) -> Invite:
    return _create(host, Kind.LINK, options)


@transaction.atomic
def list_open_table(host: User, options: Options) -> Invite:
    """A host has one open table. Listing another takes the first down."""
    User.objects.lock_pair(host, host)
    host.invites.open().filter(kind=Kind.OPEN).update(cancelled_at=timezone.now())
    return _create(host, Kind.OPEN, options)


@transaction.atomic
def challenge(host: User, friend: User, options: Options) -> Invite | Series:
    """Returns the invite or table to redirect to. Two who challenge each other get one table."""
    User.objects.lock_pair(host, friend)
    if not friend.is_active or not friends.are_friends(host.pk, friend.pk):
        raise RefusedError(_("You can only challenge a friend."))
    if theirs := friend.invites.open().filter(invitee=host).first():
        # On other terms, the host sees theirs first.
        same_terms = theirs.options == _from_other_seat(options)
        return accept(theirs, host) if same_terms else theirs
    for table in tables.undealt(host.pk, friend.pk):
        if table.options == (
            options if table.player_0_id == host.pk else _from_other_seat(options)
        ):
            return table
        close_table(table, ClosedBy.PLAYER)
    if mine := host.invites.open().filter(invitee=friend).first():
        if mine.options == options:
            return mine
        cancel(mine, host)
    lately = timezone.now() - DECLINES_COUNT_FOR
    declined = host.invites.filter(invitee=friend, declined=True, cancelled_at__gt=lately)
    if declined.count() >= MAX_DECLINES:
        raise RefusedError(with_names(_("{name} can't play just now. Try later."), name=friend))
    return _create(host, Kind.CHALLENGE, options, friend)


def fairer_handicap(invite: Invite) -> int | None:
    """What Even it up offers for a challenge, from the host's seat."""
    if invite.invitee_id is None:
        return None
    return even_up.instead_of(invite.handicap, invite.host_id, invite.invitee_id)


@transaction.atomic
def counter(invite: Invite, by: User, handicap: int) -> Invite | Series:
    """Either friend replaces the challenge with one at this handicap, from the host's seat."""
    friend = invite.invitee if by == invite.host else invite.host
    if friend is None:
        return invite
    User.objects.lock_pair(by, friend)
    COUNTER_OFFERS.spend(by.pk)
    if not Invite.objects.open().filter(pk=invite.pk).update(cancelled_at=timezone.now()):
        return invite
    options = replace(invite.options, handicap=handicap)
    return challenge(by, friend, options if by == invite.host else _from_other_seat(options))


def replacement(invite: Invite, user_id: int | None) -> Invite | None:
    """For either friend, the open challenge between them that came after this cancelled one."""
    pair = {invite.host_id, invite.invitee_id}
    if not invite.cancelled_at or invite.declined or None in pair or user_id not in pair:
        return None
    later = Invite.objects.open().filter(created_at__gte=invite.cancelled_at)
    return later.filter(host__in=pair, invitee__in=pair).first()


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


def _from_other_seat(options: Options) -> Options:
    return replace(options, handicap=-options.handicap)


def _create(host: User, kind: Kind, options: Options, invitee: User | None = None) -> Invite:
    if settings.SPEED_RATE_LIMITS and host.invites.open().count() >= MAX_OPEN_INVITES:
        sentence = ngettext(
            "You have %(count)s invite waiting. Cancel it first.",
            "You have %(count)s invites waiting. Cancel one first.",
            MAX_OPEN_INVITES,
        )
        raise RefusedError(sentence % {"count": MAX_OPEN_INVITES})
    expires_at = timezone.now() + (INVITE_LIFE if kind == Kind.LINK else OFFER_LIFE)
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
    if invite.kind == Kind.OPEN:
        notifications.tell_everyone()
    else:
        notifications.tell(invite.host_id, invite.invitee_id, invite.accepted_by_id)
