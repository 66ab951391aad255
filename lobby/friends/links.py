"""Links that make whoever uses one a friend of its owner."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Series
from lobby import notifications
from lobby.friends import friends
from lobby.limits import Limit
from lobby.models import Block, FriendLink, User
from lobby.models.friends import LINK_LIFE

NEW_LINKS = Limit("friend links", most=60, minutes=60)
SHOWN_FOR = timedelta(hours=1)
"""An older link may have been sent to someone, and has less than its week to run."""
NEWS_FOR = timedelta(minutes=10)


def make(owner: User) -> FriendLink:
    """Raises `TooManyError`."""
    NEW_LINKS.spend(owner.pk)
    return owner.friend_links.create()


def to_show(owner: User, *, however_old: bool) -> FriendLink:
    """The newest, or a new one. Never an earlier one, which somebody may be holding."""
    newest = owner.friend_links.order_by("pk").last()
    if newest and newest.works and (however_old or timezone.now() - newest.created_at < SHOWN_FOR):
        return newest
    return make(owner)


def new_friend(owner: User) -> User | None:
    """Whoever has just used one of the owner's links, until the two have had a table."""
    used = owner.friend_links.filter(used_at__gt=timezone.now() - NEWS_FOR).order_by("used_at")
    link = used.select_related("used_by").last()
    if not (link and link.used_by and friends.are_friends(owner.pk, link.used_by.pk)):
        return None
    since = Series.objects.between(owner.pk, link.used_by.pk).filter(created_at__gt=link.used_at)
    return None if since.exists() else link.used_by


def is_shown_to(link: FriendLink, user_id: int | None) -> bool:
    """Across a block it looks withdrawn, so that nobody learns that they have been blocked."""
    if not link.owner.is_active:
        return False
    if user_id is None:
        return link.works
    is_blocked = Block.objects.between(link.owner_id, user_id).exists()
    return not is_blocked and (link.works or friends.are_friends(link.owner_id, user_id))


@transaction.atomic
def use(link: FriendLink, user: User) -> None:
    """Its owner, and someone who is a friend already, leave it unused."""
    User.objects.lock_pair(link.owner, user)
    if user == link.owner or not is_shown_to(link, user.pk):
        return
    if friends.are_friends(link.owner_id, user.pk):
        return
    if FriendLink.objects.working().filter(pk=link.pk).update(used_at=timezone.now(), used_by=user):
        friends.add(link.owner, user)


def withdraw(owner: User, links: QuerySet[FriendLink]) -> None:
    if links.filter(owner=owner, used_at=None).update(expires_at=timezone.now()):
        notifications.tell(owner.pk)


def clear_expired() -> None:
    """A withdrawn one stays for its week, or an earlier link would be the newest again."""
    FriendLink.objects.filter(created_at__lt=timezone.now() - LINK_LIFE).delete()
