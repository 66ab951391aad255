"""Joining, leading and leaving. Each needs the group locked, and may raise `RefusedError`."""

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from groups.models import MAX_MEMBERS, Group, Member
from groups.nights import evenings
from groups.people import cards, care
from groups.standings import results
from lobby.errors import RefusedError
from lobby.models import User
from lobby.models.friends import link_code


def check_room_for(group: Group, coming: int) -> None:
    if (free := MAX_MEMBERS - group.members.current().count()) < coming:
        sentence = ngettext(
            "A group takes %(most)s members. This one has room for %(count)s more.",
            "A group takes %(most)s members. This one has room for %(count)s more.",
            free,
        )
        raise RefusedError(sentence % {"most": MAX_MEMBERS, "count": free})


def link_works(group: Group) -> bool:
    """A banned member knows it, and in a new browser would look like anyone else."""
    has_banned = group.members.current().filter(user__is_active=False, in_care=False).exists()
    return not has_banned and group.members.leaders().exists()


def renew_link(group: Group) -> None:
    group.change(link_code=link_code())


def join(group: Group, user: User) -> Member:
    """By the link."""
    if group.members.filter(user=user, was_removed=True).exists():
        raise RefusedError(_("A leader has removed you from this group. Ask them to let you back."))
    return add(group, user)


def add(group: Group, user: User) -> Member:
    if member := group.members.current().filter(user=user).first():
        return member
    check_room_for(group, 1)
    back = {"left_at": None, "was_removed": False}
    member = group.members.update_or_create(user=user, defaults=back)[0]
    results.add_earlier(group, member)
    return member


def let_back(group: Group, member: Member) -> None:
    """A child is back at once. Anyone else may use the link again."""
    if member.in_care:
        add(group, member.player)
    else:
        member.change(was_removed=False)


def make_leader(group: Group, member: Member) -> None:
    if member.player.is_guest or member.left_at or not member.player.is_active:
        raise RefusedError(_("Only a member with an account can lead."))
    member.change(leads_since=member.leads_since or timezone.now())


def may_unseat(leader: Member, member: Member) -> bool:
    """Nobody can take a group away from whoever made them a leader."""
    if not (member.leads_since and leader.leads_since and member.player.is_active):
        return True
    return leader.leads_since <= member.leads_since


def stop_leading(group: Group, member: Member) -> None:
    _check_not_last_leader(group, member)
    if member.is_leader:
        member.change(leads_since=None)
        cards.withdraw_unearned([member.user_id])
        renew_link(group)


def leave(group: Group, member: Member) -> None:
    if member.in_care:
        raise RefusedError(_("Ask your group's leader."))
    stop_leading(group, member)
    _take_out(group, member, was_removed=False)


def remove(group: Group, member: Member) -> None:
    """A child whom no other group looks after stays in this one's care, to bring back or delete."""
    stop_leading(group, member)
    if not (member.player.is_active or member.in_care):
        renew_link(group)
    if member.in_care:
        cards.withdraw(group, member.player)
        member.change(**care.NO_CARE | {"in_care": not care.is_shared(member)})
    _take_out(group, member, was_removed=True)


def withdraw(group: Group, member: Member) -> None:
    """A child's home takes them out of another group."""
    member.change(**care.NO_CARE)
    _take_out(group, member, was_removed=member.was_removed)


def _take_out(group: Group, member: Member, *, was_removed: bool) -> None:
    left_at = member.left_at or timezone.now()
    member.change(left_at=left_at, was_removed=was_removed, was_asked=False, came_in_at=None)
    evenings.put_out(group, member.player.pk)
    care.refresh(member.player.pk)


def _check_not_last_leader(group: Group, member: Member) -> None:
    if [*group.members.leaders()] == [member]:
        raise RefusedError(
            _("You are its only leader. Make someone else a leader first, or delete the group.")
        )
