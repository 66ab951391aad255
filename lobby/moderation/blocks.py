"""Blocks, between any two players."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from games.models import Series
from games.models.series import seats_sheltered_player
from games.series.closing import close_table
from games.table.results import ClosedBy
from lobby import notifications, reach
from lobby.errors import RefusedError
from lobby.friends import friends
from lobby.invites import tables
from lobby.models import Block, User
from lobby.moderation.known_players import KnownPlayer
from realtime.bus import tell_users

CHECK_BLOCKS = "blocks.check"


def blocked_ids(user_id: int, *, by_alias_too: bool = True) -> set[int]:
    """Everyone whom this user has blocked, or is blocked by."""
    blocks = Block.objects.filter(Q(blocker=user_id) | Q(blocked=user_id))
    if not by_alias_too:
        blocks = blocks.by_name()
    return {pk for pair in blocks.values_list("blocker", "blocked") for pk in pair} - {user_id}


def has_blocked(blocker: User, known: KnownPlayer) -> bool:
    """Under this name."""
    return Block.objects.filter(blocker=blocker, blocked=known.player, alias=known.alias).exists()


def blocked_table_ids(among: Collection[str]) -> set[str]:
    """Those of these tables whose players may not meet."""
    first, second = OuterRef("player_0"), OuterRef("player_1")
    doubtful = Series.objects.filter(
        Exists(Block.objects.filter(blocker=first, blocked=second))
        | Exists(Block.objects.filter(blocker=second, blocked=first))
        | seats_sheltered_player(),
        pk__in=among,
    )
    tables = list(doubtful.values_list("pk", "player_0", "player_1"))
    found = reach.Reach(user_id for _pk, *players in tables for user_id in players)
    return {str(pk) for pk, *players in tables if not found.allows(*players)}


def is_table_blocked(table_id: str) -> bool:
    """Runs for every reaction and rematch. Plain queries cost less to build than subqueries."""
    players = Series.objects.filter(pk=table_id).values_list("player_0", "player_1")
    return not all(reach.may_meet(*pair) for pair in players)


@transaction.atomic
def block(blocker: User, known: KnownPlayer) -> None:
    blocked = known.player
    if blocker == blocked:
        raise RefusedError(_("That is you."))
    friends.remove(blocker, blocked)
    if not known.is_alias:  # For an alias, `friends.requests_to` hides them instead.
        friends.requests_between(blocker, blocked).update(pending=False)
    Block.objects.get_or_create(blocker=blocker, blocked=blocked, alias=known.alias)
    undealt = tables.in_progress(blocker.pk).played_by(blocked.pk).filter(matches=None)
    # If blocking a real name closed a room's table, it would show who is behind the alias there.
    for table in undealt if known.is_alias else undealt.named():
        close_table(table, ClosedBy.PLAYER)
    tell_users([blocker.pk, blocked.pk], CHECK_BLOCKS)


def unblock(blocker: User, known: KnownPlayer) -> None:
    """A block under any other name stays."""
    blocked = known.player
    if Block.objects.filter(blocker=blocker, blocked=blocked, alias=known.alias).delete()[0]:
        notifications.tell(blocker.pk, blocked.pk)
        tell_users([blocker.pk, blocked.pk], CHECK_BLOCKS)


@transaction.atomic
def move_blocks(guest: User, account: User) -> None:
    """Blocks by and of a guest follow their games to `account`. One between the two stays."""
    blocks = Block.objects.select_related("blocker", "blocked")
    for made in blocks.filter(blocker=guest).exclude(blocked=account):
        block(account, KnownPlayer(made.blocked, made.shown_name, bool(made.alias)))
        made.delete()
    for received in blocks.filter(blocked=guest).exclude(blocker=account):
        block(received.blocker, KnownPlayer(account, received.shown_name, bool(received.alias)))
        received.delete()


def replace_alias(player: User, old: str, new: str) -> None:
    blocks = Block.objects.filter(blocked=player)
    under_both = blocks.filter(alias=new).values("blocker")
    blocks.filter(alias=old).exclude(blocker__in=under_both).update(alias=new)
    blocks.filter(alias=old).exclude(alias=new).delete()
