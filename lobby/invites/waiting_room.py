"""Bringing an invite's two players together, from when it is joined until it expires.

A table closes after some idle minutes, and a link is often joined while its host is away for hours.
So the invite outlasts its table, and either player can have another.
"""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from games.models import Series
from games.table.results import ClosedBy
from lobby import notifications, reach
from lobby.friends import friends, presence
from lobby.invites import tables
from lobby.invites.invites import Obstacle
from lobby.models import Block, Invite, User

MAX_MISSED = 3


class Where(StrEnum):
    AT_TABLE = "at_table"
    OTHER_GAME = "other_game"
    ONLINE = "online"
    AWAY = "away"


class JoinedInvite(NamedTuple):
    """A joined invite, as one of its two players sees it."""

    invite: Invite
    other: User
    where: Where


def as_seen_by(invite: Invite, user: User) -> JoinedInvite:
    other = invite.accepted_by if invite.accepted_by and user == invite.host else invite.host
    return JoinedInvite(invite, other, _where(other, invite.series_id))


def expected(user: User) -> list[JoinedInvite]:
    """The user's joined invites whose table is open, with nothing dealt yet."""
    undealt = tables.in_progress(user.pk).filter(matches=None)
    return [
        as_seen_by(each, user) for each in _joined(user).filter(series_id__in=undealt.values("pk"))
    ]


def missed(user: User) -> list[JoinedInvite]:
    """Joined invites whose table closed before a deal, unless the two have had another since."""
    tables_of_pair = Series.objects.between(OuterRef("player_0"), OuterRef("player_1"))
    since = tables_of_pair.filter(created_at__gt=OuterRef("created_at"))
    unused = _idled_out().filter(~Exists(since), pk=OuterRef("series_id"), matches=None)
    return [as_seen_by(each, user) for each in _joined(user).filter(Exists(unused))[:MAX_MISSED]]


def any_unused(table_ids: Collection[UUID]) -> bool:
    """Whether any of these tables closed before a deal, as that of a `missed` invite has."""
    return _idled_out().filter(pk__in=table_ids, matches=None).exists()


def at_table(table: Series, user: User) -> JoinedInvite | None:
    """The invite that `table` was opened for, even if the invite has a later table by now."""
    if not table.is_named:
        return None
    pair = (table.player_0_id, table.player_1_id)
    joined = _joined(user).filter(host__in=pair, accepted_by__in=pair)
    made_before = joined.filter(created_at__lte=table.created_at)
    invite = joined.filter(series_id=table.pk).first() or made_before.first()
    return as_seen_by(invite, user) if invite else None


def partner_ids(*user_ids: int) -> set[int]:
    """Everyone whose pages may say where one of these users is."""
    joined = Invite.objects.joined().filter(Q(host__in=user_ids) | Q(accepted_by__in=user_ids))
    pairs, given = joined.values_list("host", "accepted_by"), set(user_ids)
    return {other for pair in pairs for one, other in (pair, pair[::-1]) if one in given}


def everyone_shown(user_id: int) -> set[int]:
    """Everyone whose pages name this user as a friend, or as waiting for a game with them."""
    challenges = Invite.objects.open().filter(Q(host=user_id) | Q(invitee=user_id))
    either = {pk for pair in challenges.values_list("host", "invitee") for pk in pair if pk}
    return either | friends.friend_ids(user_id) | partner_ids(user_id)


def idle_table(invite: Invite) -> Series | None:
    """The invite's table for two people, if it closed only because nothing happened there."""
    if invite.series_id is None:
        return None
    return _idled_out().filter(pk=invite.series_id, bot_level="").first()


def obstacle(invite: Invite) -> Obstacle | None:
    """Why the two who shared this invite cannot have another table from it."""
    friend = invite.accepted_by
    if not (friend and friend.is_active and invite.host.is_active):
        return Obstacle.PLAYER_GONE
    if invite.called_off or not reach.may_meet(invite.host_id, friend.pk):
        return Obstacle.CANCELLED
    return None if invite.is_joined else Obstacle.EXPIRED


@transaction.atomic
def reopen(invite: Invite) -> Series | None:
    """A table on the same terms for one that idled out. None if none is needed or allowed."""
    # The locks give one table to two players who press Play together.
    User.objects.lock_pair(invite.host, invite.accepted_by or invite.host)
    invite = Invite.objects.select_for_update().get(pk=invite.pk)
    if not invite.accepted_by_id or obstacle(invite) or not idle_table(invite):
        return None
    # Two friends with two links must not wait at a table each.
    if waiting := tables.undealt(invite.host_id, invite.accepted_by_id).first():
        return waiting
    table = tables.start(invite.host_id, invite.accepted_by_id, invite.options)
    Invite.objects.filter(series_id=invite.series_id).update(series_id=table.pk)
    notifications.tell(invite.host_id, invite.accepted_by_id)
    return table


def call_off(invite: Invite) -> bool:
    """False if it is too late, because there is a table to go to."""
    idle = _idled_out().filter(pk=OuterRef("series_id"))
    alike = Invite.objects.filter(Exists(idle), series_id=invite.series_id)
    if done := alike.update(called_off=True):
        notifications.tell(invite.host_id, invite.accepted_by_id)
    return bool(done)


def _joined(user: User) -> QuerySet[Invite]:
    """The user's joined invites. Of several that lead to one table, only the first."""
    earlier = Invite.objects.joined().filter(series_id=OuterRef("series_id"), pk__lt=OuterRef("pk"))
    blocks = Block.objects.between(OuterRef("host"), OuterRef("accepted_by"))
    return (
        Invite.objects.joined()
        .filter(
            Q(host=user) | Q(accepted_by=user), host__is_active=True, accepted_by__is_active=True
        )
        .exclude(Exists(blocks) | Exists(earlier))
        .select_related("host", "accepted_by")
        .order_by("-accepted_at")
    )


def _idled_out() -> QuerySet[Series]:
    return Series.objects.filter(closed_by=ClosedBy.IDLE)


def _where(user: User, table_id: UUID | None) -> Where:
    seen = list(presence.current().filter(user=user))
    if any(each.table_id == table_id for each in seen):
        return Where.AT_TABLE
    if any(each.playing for each in seen):
        return Where.OTHER_GAME
    return Where.ONLINE if seen else Where.AWAY
