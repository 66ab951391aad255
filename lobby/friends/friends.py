"""Friend requests and friendships, between accounts, and blocks, between any two players."""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.bidi import with_names
from games.models import Series
from games.models.series import SeriesQuerySet
from games.series.closing import close_table
from games.table.results import ClosedBy
from lobby import notifications
from lobby.errors import RefusedError
from lobby.invites import tables
from lobby.models import Block, FriendRequest, Friendship, Invite, User
from realtime.bus import tell_users

MAX_DECLINES = 2
CHECK_BLOCKS = "blocks.check"


def friend_ids(*user_ids: int) -> set[int]:
    """Everyone who is a friend of any of these users."""
    firsts = Friendship.objects.filter(second__in=user_ids).values_list("first", flat=True)
    seconds = Friendship.objects.filter(first__in=user_ids).values_list("second", flat=True)
    return set(firsts.union(seconds))


def are_friends(one_id: int, other_id: int) -> bool:
    return _friendship(one_id, other_id).exists()


def friends_since(one_id: int, other_id: int) -> datetime | None:
    return _friendship(one_id, other_id).values_list("created_at", flat=True).first()


def is_blocked(one_id: int, other_id: int) -> bool:
    """Whether either has blocked the other."""
    return _blocks_between(one_id, other_id).exists()


def blocked_ids(user_id: int, *, by_alias_too: bool = True) -> set[int]:
    """Everyone whom this user has blocked, or is blocked by."""
    blocks = Block.objects.filter(Q(blocker=user_id) | Q(blocked=user_id))
    if not by_alias_too:
        blocks = blocks.filter(alias="")
    return {pk for pair in blocks.values_list("blocker", "blocked") for pk in pair} - {user_id}


def blocked_pairs(user_ids: Iterable[int]) -> list[tuple[int, int]]:
    """The pairs among these users where either has blocked the other. Each once, lower id first."""
    among = set(user_ids)
    rows = Block.objects.filter(blocker__in=among, blocked__in=among)
    return sorted({(min(pair), max(pair)) for pair in rows.values_list("blocker", "blocked")})


def has_blocked(blocker: User, blocked: User, alias: str = "") -> bool:
    """Under this alias or, with none, under their real name."""
    return Block.objects.filter(blocker=blocker, blocked=blocked, alias=alias).exists()


def blocked_table_ids(among: Collection[str]) -> set[str]:
    """Those of these tables where one player has blocked the other."""
    return {str(pk) for pk in _blocked_tables().filter(pk__in=among).values_list("pk", flat=True)}


def is_table_blocked(table_id: str) -> bool:
    """Asked for every socket and rematch. Two plain queries cost less to build than subqueries."""
    players = Series.objects.filter(pk=table_id).values_list("player_0", "player_1")
    return any(_blocks_between(*pair).exists() for pair in players)


def have_played(one_id: int, other_id: int) -> bool:
    """Whether cards have been dealt to the two. Taking a seat is not enough, nor is an alias."""
    return _dealt_tables(one_id).played_by(other_id).exists()


def requests_to(recipient: User) -> QuerySet[FriendRequest]:
    """Those that wait for an answer.

    A block by alias holds a request back, and the sender sees it waiting as usual. To refuse or
    cancel it would tell them that they had guessed the name behind the alias.
    """
    sender = OuterRef("sender")
    blocks = Block.objects.filter(
        Q(blocker=recipient, blocked=sender) | Q(blocker=sender, blocked=recipient)
    )
    return FriendRequest.objects.filter(~Exists(blocks), recipient=recipient, pending=True)


def lock_pair(one: User, other: User) -> None:
    """Inside a transaction: make two people who act on each other at once take turns."""
    pair = User.objects.filter(pk__in=(one.pk, other.pk)).order_by("pk")
    list(pair.select_for_update(no_key=True).values_list("pk"))


@transaction.atomic
def request(sender: User, recipient: User) -> bool:
    """Ask to be friends. True if they now are, because the other had asked too."""
    if sender == recipient:
        raise RefusedError(_("That is you."))
    if accept(sender, recipient) or are_friends(sender.pk, recipient.pk):
        return True
    # Read again under the lock, in case the recipient has only just chosen this.
    recipient.refresh_from_db(fields=["requests_from_opponents_only"])
    if recipient.requests_from_opponents_only and not have_played(sender.pk, recipient.pk):
        sentence = _("{name} only takes requests from people they have played. Play a game first!")
        raise RefusedError(with_names(sentence, name=recipient))
    earlier = FriendRequest.objects.filter(sender=sender, recipient=recipient)
    by_name = _blocks_between(sender.pk, recipient.pk).filter(alias="")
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
    lock_pair(recipient, sender)
    if not requests_to(recipient).filter(sender=sender).exists():
        return False
    _requests_between(sender, recipient).delete()
    first_id, second_id = sorted((sender.pk, recipient.pk))
    Friendship.objects.get_or_create(first_id=first_id, second_id=second_id)
    notifications.tell(sender.pk, recipient.pk)
    return True


def decline(recipient: User, sender: User) -> None:
    waiting = requests_to(recipient).filter(sender=sender)
    if waiting.update(pending=False, declines=F("declines") + 1):
        notifications.tell(sender.pk, recipient.pk)


def withdraw(sender: User, recipient: User) -> None:
    if _pending(sender, recipient).update(pending=False):
        notifications.tell(sender.pk, recipient.pk)


@transaction.atomic
def remove(user: User, friend: User) -> None:
    lock_pair(user, friend)
    pair = (user, friend)
    _friendship(user.pk, friend.pk).delete()
    Invite.objects.open().filter(host__in=pair, invitee__in=pair).update(
        cancelled_at=timezone.now()
    )
    notifications.tell(user.pk, friend.pk)


@transaction.atomic
def block(blocker: User, blocked: User, alias: str = "") -> None:
    """With `alias`, that is all that `blocker` knows them by."""
    if blocker == blocked:
        raise RefusedError(_("That is you."))
    remove(blocker, blocked)
    if not alias:  # Else `requests_to` holds them back.
        _requests_between(blocker, blocked).update(pending=False)
    Block.objects.get_or_create(blocker=blocker, blocked=blocked, alias=alias)
    # If a typed name could close a table with aliases, that would be a test of a guess.
    for table in tables.undealt(blocker.pk, blocked.pk, with_aliases=bool(alias)):
        close_table(table, ClosedBy.PLAYER)
    tell_users([blocker.pk, blocked.pk], CHECK_BLOCKS)


def unblock(blocker: User, blocked: User, alias: str = "") -> None:
    """A block under any other name stays."""
    if Block.objects.filter(blocker=blocker, blocked=blocked, alias=alias).delete()[0]:
        notifications.tell(blocker.pk, blocked.pk)
        tell_users([blocker.pk, blocked.pk], CHECK_BLOCKS)


@transaction.atomic
def move_blocks(guest: User, account: User) -> None:
    """Blocks by and of a guest follow their games to `account`. One between the two stays."""
    blocks = Block.objects.select_related("blocker", "blocked")
    for made in blocks.filter(blocker=guest).exclude(blocked=account):
        block(account, made.blocked, made.alias)
        made.delete()
    for received in blocks.filter(blocked=guest).exclude(blocker=account):
        block(received.blocker, account, received.alias)
        received.delete()


def _blocks_between(one_id: int, other_id: int) -> QuerySet[Block]:
    pair = (one_id, other_id)
    return Block.objects.filter(blocker__in=pair, blocked__in=pair)


def _blocked_tables() -> SeriesQuerySet:
    first, second = OuterRef("player_0"), OuterRef("player_1")
    return Series.objects.filter(
        Exists(Block.objects.filter(blocker=first, blocked=second))
        | Exists(Block.objects.filter(blocker=second, blocked=first))
    )


def _dealt_tables(user_id: int) -> SeriesQuerySet:
    return Series.objects.named().played_by(user_id).filter(matches__isnull=False)


def _friendship(one_id: int, other_id: int) -> QuerySet[Friendship]:
    return Friendship.objects.filter(first=min(one_id, other_id), second=max(one_id, other_id))


def _pending(sender: User, recipient: User) -> QuerySet[FriendRequest]:
    return FriendRequest.objects.filter(sender=sender, recipient=recipient, pending=True)


def _requests_between(one: User, other: User) -> QuerySet[FriendRequest]:
    return FriendRequest.objects.filter(sender__in=(one, other), recipient__in=(one, other))
