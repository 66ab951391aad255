"""Challenges: invites for one player, who is a friend, a groupmate or an earlier opponent."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.bidi import with_names
from games.history import even_up
from games.models import Series
from games.rules.score import Options
from games.series.closing import close_table
from games.table.results import ClosedBy
from lobby import notifications, reach
from lobby.errors import RefusedError
from lobby.friends import friends
from lobby.invites import invites, tables
from lobby.limits import Limit
from lobby.models import Block, Invite, User
from lobby.models.invites import invite_expiry

MAX_DECLINES = 3
DECLINES_COUNT_FOR = timedelta(hours=1)
COUNTER_OFFERS = Limit("counter-offers", most=60, minutes=10)


@transaction.atomic
def to_friend(host: User, friend: User, options: Options) -> Invite | Series:
    User.objects.lock_pair(host, friend)
    if not friend.is_active or not know_each_other(host.pk, friend.pk):
        raise RefusedError(_("You can only challenge a friend, or someone in your group."))
    return _challenge(host, friend, options)


def know_each_other(one_id: int, other_id: int) -> bool:
    return friends.are_friends(one_id, other_id) or reach.share_a_group(one_id, other_id)


def again(host: User, opponent: User, table: Series) -> Invite | Series:
    """To the opponent from a table that seated the two under their own names."""
    options = last_options(table)
    is_same_seat = table.player_0_id == host.pk
    return _challenge(host, opponent, options if is_same_seat else _from_other_seat(options))


def last_options(table: Series) -> Options:
    """A round that settled a draw says nothing of how the two like to play."""
    last = table.matches.order_by("number").last()
    return drawn.options if last and (drawn := last.settles) else table.options


def back(invite: Invite, invitee: User) -> Invite | Series:
    """For one who missed this challenge."""
    return _challenge(invitee, invite.host, _from_other_seat(invite.options))


def fairer_handicap(invite: Invite) -> int | None:
    """What Even it up offers for a challenge, from the host's seat."""
    if invite.invitee_id is None:
        return None
    return even_up.instead_of(invite.handicap, invite.host_id, invite.invitee_id)


@transaction.atomic
def counter(invite: Invite, by: User, handicap: int) -> Invite | Series:
    """Either player replaces the challenge with one at this handicap, from the host's seat."""
    other = invite.invitee if by == invite.host else invite.host
    if other is None:
        return invite
    User.objects.lock_pair(by, other)
    COUNTER_OFFERS.spend(by.pk)
    if not Invite.objects.open().filter(pk=invite.pk).update(cancelled_at=timezone.now()):
        return invite
    options = replace(invite.options, handicap=handicap)
    return _challenge(by, other, options if by == invite.host else _from_other_seat(options))


def replacement(invite: Invite, user_id: int | None) -> Invite | None:
    """For either player, the open challenge between them that came after this cancelled one."""
    pair = {invite.host_id, invite.invitee_id}
    if not invite.cancelled_at or invite.declined or None in pair or user_id not in pair:
        return None
    later = Invite.objects.open().filter(created_at__gte=invite.cancelled_at)
    return later.filter(host__in=pair, invitee__in=pair).first()


@transaction.atomic
def _challenge(host: User, other: User, options: Options) -> Invite | Series:
    """Returns the invite or table to redirect to. Two who challenge each other get one table."""
    User.objects.lock_pair(host, other)
    if Block.objects.filter(blocker=host, blocked=other).by_name().exists():
        raise RefusedError(with_names(_("{name} is blocked."), name=other))
    # One answer for every other cause, so that nobody learns that they have been blocked.
    not_now = RefusedError(with_names(_("{name} can't play just now. Try later."), name=other))
    if not other.is_active or not reach.may_meet(host.pk, other.pk):
        raise not_now
    if theirs := other.invites.open().filter(invitee=host).first():
        # On other terms, the host sees theirs first.
        same_terms = theirs.options == _from_other_seat(options)
        return invites.accept(theirs, host) if same_terms else theirs
    for table in tables.undealt(host.pk, other.pk):
        if table.options == (
            options if table.player_0_id == host.pk else _from_other_seat(options)
        ):
            return table
        close_table(table, ClosedBy.PLAYER)
    if mine := host.invites.open().filter(invitee=other).first():
        if mine.options == options:
            Invite.objects.filter(pk=mine.pk).update(expires_at=invite_expiry())
            notifications.push_challenge(mine.pk)
            return mine
        invites.cancel(mine, host)
    lately = timezone.now() - DECLINES_COUNT_FOR
    declined = host.invites.filter(invitee=other, declined=True, cancelled_at__gt=lately)
    if declined.count() >= MAX_DECLINES:
        raise not_now
    invite = invites.create(host, Invite.Kind.CHALLENGE, options, other)
    notifications.push_challenge(invite.pk)
    return invite


def _from_other_seat(options: Options) -> Options:
    return replace(options, handicap=-options.handicap)
