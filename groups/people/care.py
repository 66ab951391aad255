"""Keeps what the rest of the site knows of a child in step with what their groups allow."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from games import watching
from games.models import Series
from games.series.closing import close_table
from games.table.results import ClosedBy
from groups.models import Member
from groups.models.groups import MemberQuerySet
from groups.people import cards
from lobby import notifications, reach
from lobby.invites import invites, tables
from lobby.models import Invite, User
from lobby.moderation.blocks import CHECK_BLOCKS
from realtime.bus import tell_users
from rooms.models import Room
from rooms.people import hosting
from rooms.tournaments.state import State

NO_CARE = {"in_care": False, "allows_links": False, "allows_account": False, "was_asked": False}


def is_shared(child: Member) -> bool:
    """Whether another group looks after them too."""
    return child.player.group_places.filter(in_care=True).exclude(pk=child.pk).exists()


def homes() -> MemberQuerySet:
    """Each child's place in the group that has had them longest, which chooses their others."""
    in_care = Member.objects.filter(in_care=True)
    earlier = in_care.filter(user=OuterRef("user"), cared_since__lt=OuterRef("cared_since"))
    return in_care.filter(~Exists(earlier))


def is_home(child: Member) -> bool:
    return homes().filter(pk=child.pk).exists()


def refresh(user_id: int) -> None:
    """Call after any change to a member. A child may do only what all who care for them allow."""
    user = User.objects.get(pk=user_id)
    places = list(user.group_places.filter(in_care=True))
    user.change(
        in_care=bool(places),
        is_sheltered=not all(each.allows_links for each in places),
        is_let_go=bool(places) and all(each.allows_account for each in places),
    )
    cards.withdraw_unearned([user_id])
    _end_offers(user)
    if user.is_sheltered:
        _leave_strangers(user)
    notifications.tell(user_id)
    tell_users([user_id], CHECK_BLOCKS)


def _end_offers(user: User) -> None:
    """Invites, and tables with no match yet, between two who may no longer meet."""
    for invite in Invite.objects.open().filter(Q(host=user) | Q(invitee=user)):
        is_for_anyone = user.in_care and invite.kind == Invite.Kind.OPEN
        is_link = user.is_sheltered and invite.kind == Invite.Kind.LINK
        if is_for_anyone or is_link or reach.are_strangers(invite.host_id, invite.invitee_id):
            invites.cancel(invite, invite.host)
    for table in tables.in_progress(user.pk).named().filter(matches=None):
        if reach.are_strangers(table.player_0_id, table.player_1_id):
            close_table(table, ClosedBy.PLAYER)


def _leave_strangers(child: User) -> None:
    open_rooms = Room.objects.of(child.pk).filter(members_only=False, expires_at__gt=timezone.now())
    for room in open_rooms:
        hosting.put_out(State.locked(room.pk), child.pk)
    for table in Series.objects.open_for(child.pk):
        watching.stop(table)
