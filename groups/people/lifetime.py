"""Starting, finding, renaming and deleting a group."""

from collections.abc import Iterable

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from games.days import today
from groups.models import Group, Member
from groups.nights import evenings
from groups.people import care, membership
from lobby import other_codes
from lobby.accounts.access import private_site
from lobby.accounts.data.deletion import delete_account
from lobby.models import User
from lobby.models.friends import LINK_LENGTH


@transaction.atomic
def start(leader: User, name: str) -> Group:
    """A double tap, or the same name again, gives the group that they already lead."""
    User.objects.lock_pair(leader, leader)
    if led := leader.group_places.leaders().filter(group__name=name).first():
        return led.group
    code = other_codes.unused_code()
    group = Group.objects.create(name=name, code=code, crowned_until=today())
    group.members.create(user=leader, leads_since=timezone.now())
    return group


def path_for(code: str) -> str | None:
    field, route = ("link_code", "group_link") if len(code) == LINK_LENGTH else ("code", "group")
    return reverse(route, args=[code]) if Group.objects.filter(**{field: code}).exists() else None


@private_site.invitation_check
def _is_invitation(code: str) -> bool:
    return any(map(membership.link_works, Group.objects.filter(link_code=code)))


def rename(group: Group, name: str) -> None:
    group.change(name=name)
    evenings.rooms_of(group).update(name=name)


def only_cared_for_by(group: Group, besides: Iterable[Group] = ()) -> list[User]:
    """`besides` are groups that are about to go too."""
    elsewhere = (
        Member.objects.filter(in_care=True).exclude(group__in=[group, *besides]).values("user")
    )
    children = User.objects.filter(group_places__group=group, group_places__in_care=True)
    return list(children.exclude(pk__in=elsewhere.exclude(user=None)).order_by("nickname"))


@transaction.atomic
def delete(group: Group) -> None:
    """With the children whom only it looks after, since nobody could ever delete them later."""
    group = Group.objects.lock(group.pk)
    children = only_cared_for_by(group)
    staying = group.members.exclude(user=None).exclude(user__in=children)
    user_ids = list(staying.values_list("user", flat=True))
    evenings.close_all(group)
    group.results.all().delete()  # In one statement, where a cascade would load them.
    group.delete()
    for child in children:
        delete_account(child)
    for user_id in user_ids:
        care.refresh(user_id)


def after_restore() -> None:
    """Any link may have been renewed since the backup, and any door closed."""
    for group in Group.objects.all():
        membership.renew_link(group)
    Group.objects.update(door_until=None)
