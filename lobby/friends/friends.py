"""Friend requests and friendships, between accounts."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.bidi import with_names
from games.models import Series
from games.models.series import SeriesQuerySet
from lobby import notifications
from lobby.errors import RefusedError
from lobby.models import Block, FriendRequest, Friendship, Invite, User

MAX_DECLINES = 2


def friend_ids(*user_ids: int) -> set[int]:
    """Everyone who is a friend of any of these users."""
    pairs = Friendship.objects.filter(Q(first__in=user_ids) | Q(second__in=user_ids))
    given = set(user_ids)
    return {
        other
        for pair in pairs.values_list("first", "second")
        for one, other in (pair, pair[::-1])
        if one in given
    }


def friends_of(user_id: int) -> list[User]:
    """By name, without those whose account is switched off. Only their names are loaded."""
    if not (ids := friend_ids(user_id)):
        return []
    friends = User.objects.filter(pk__in=ids, is_active=True)
    shown = "username", "nickname", "is_guest", "animal", "colour"
    return list(friends.only(*shown).order_by("username"))


def are_friends(one_id: int, other_id: int) -> bool:
    return _friendship(one_id, other_id).exists()


def friends_since(one_id: int, other_id: int) -> datetime | None:
    return _friendship(one_id, other_id).values_list("created_at", flat=True).first()


def requests_between(one: User, other: User) -> QuerySet[FriendRequest]:
    return FriendRequest.objects.filter(sender__in=(one, other), recipient__in=(one, other))


def requests_to(recipient: User) -> QuerySet[FriendRequest]:
    """The requests that wait for an answer.

    A block by alias holds a request back, and the sender sees it waiting as usual. To refuse or
    cancel it would tell them that they had guessed the name behind the alias.
    """
    blocks = Block.objects.between(recipient, OuterRef("sender"))
    return FriendRequest.objects.filter(~Exists(blocks), recipient=recipient, pending=True)


@transaction.atomic
def request(sender: User, recipient: User) -> bool:
    """Ask to be friends. True if they now are, because the other had asked too."""
    if sender == recipient:
        raise RefusedError(_("That is you."))
    if accept(sender, recipient) or are_friends(sender.pk, recipient.pk):
        return True
    # Read again under the lock, in case the recipient has only just chosen this.
    recipient.refresh_from_db(fields=["requests_from_opponents_only"])
    played = _dealt_tables(sender.pk).played_by(recipient.pk)
    if recipient.requests_from_opponents_only and not played.exists():
        sentence = _("{name} only takes requests from people they have played. Play a game first!")
        raise RefusedError(with_names(sentence, name=recipient))
    earlier = FriendRequest.objects.filter(sender=sender, recipient=recipient)
    by_name = Block.objects.between(sender.pk, recipient.pk).by_name()
    # One answer for both, so that nobody learns that they have been blocked.
    if by_name.exists() or earlier.filter(declines__gte=MAX_DECLINES).exists():
        raise RefusedError(with_names(_("You can't send {name} a request."), name=recipient))
    earlier.update_or_create(sender=sender, recipient=recipient, defaults={"pending": True})
    notifications.tell(sender.pk, recipient.pk)
    return False


@transaction.atomic
def limit_requests(user: User, *, opponents_only: bool) -> None:
    """Choose who may ask. Waiting requests that would now be refused are dropped."""
    user.requests_from_opponents_only = opponents_only
    user.save(update_fields=["requests_from_opponents_only"])
    if opponents_only:
        sender = OuterRef("sender")
        played = _dealt_tables(user.pk).filter(Q(player_0=sender) | Q(player_1=sender))
        unwanted = FriendRequest.objects.filter(~Exists(played), recipient=user, pending=True)
        notifications.tell(user.pk, *unwanted.values_list("sender", flat=True))
        unwanted.update(pending=False)


@transaction.atomic
def accept(recipient: User, sender: User) -> bool:
    User.objects.lock_pair(recipient, sender)
    if not requests_to(recipient).filter(sender=sender).exists():
        return False
    add(sender, recipient)
    return True


def add(one: User, other: User) -> None:
    """Call with both locked."""
    requests_between(one, other).delete()
    first_id, second_id = sorted((one.pk, other.pk))
    Friendship.objects.get_or_create(first_id=first_id, second_id=second_id)
    notifications.tell(one.pk, other.pk)


def decline(recipient: User, sender: User) -> None:
    waiting = requests_to(recipient).filter(sender=sender)
    if waiting.update(pending=False, declines=F("declines") + 1):
        notifications.tell(sender.pk, recipient.pk)


def withdraw(sender: User, recipient: User) -> None:
    pending = FriendRequest.objects.filter(sender=sender, recipient=recipient, pending=True)
    if pending.update(pending=False):
        notifications.tell(sender.pk, recipient.pk)


@transaction.atomic
def remove(user: User, friend: User) -> None:
    User.objects.lock_pair(user, friend)
    pair = (user, friend)
    _friendship(user.pk, friend.pk).delete()
    Invite.objects.open().filter(host__in=pair, invitee__in=pair).update(
        cancelled_at=timezone.now()
    )
    notifications.tell(user.pk, friend.pk)


def _dealt_tables(user_id: int) -> SeriesQuerySet:
    """Two people have played once cards are dealt to them under their real names."""
    return Series.objects.named().played_by(user_id).filter(matches__isnull=False)


def _friendship(one_id: int, other_id: int) -> QuerySet[Friendship]:
    return Friendship.objects.filter(first=min(one_id, other_id), second=max(one_id, other_id))
