"""Who may reach whom. Every invite, challenge, pairing and rematch asks here.

A block keeps two players apart. So does being strangers, when one is a sheltered child.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any

from django.db.models import QuerySet

from lobby.models import Block, User


class Groups:
    """Filled in by `groups`, which the lobby cannot import."""

    members: Callable[[], QuerySet[Any]]
    """Rows with a `user` and a `group`."""


class Reach:
    """Among these players. None stands for a bot or an empty seat, which anyone may meet."""

    def __init__(self, user_ids: Iterable[int | None]) -> None:
        self._ids = {pk for pk in user_ids if pk}
        among = self._ids if len(self._ids) > 1 else set()
        self._blocked = set(Block.objects.pairs_among(among))
        self._sheltered = sheltered(among)
        self._groups = _groups_of(among) if self._sheltered else {}

    def allows(self, one: int | None, other: int | None) -> bool:
        is_blocked = one and other and (min(one, other), max(one, other)) in self._blocked
        return not (is_blocked or self.are_strangers(one, other))

    def barred_pairs(self) -> set[tuple[int, int]]:
        """Each once, the lower id first."""
        return self._blocked | {
            (min(child, other), max(child, other))
            for child in self._sheltered
            for other in self._ids
            if self.are_strangers(child, other)
        }

    def are_strangers(self, one: int | None, other: int | None) -> bool:
        if not (one and other) or one == other or self._sheltered.isdisjoint((one, other)):
            return False
        return self._groups[one].isdisjoint(self._groups[other])


def may_meet(one_id: int | None, other_id: int | None) -> bool:
    return Reach((one_id, other_id)).allows(one_id, other_id)


def are_strangers(one_id: int | None, other_id: int | None) -> bool:
    """Whether they are kept apart for a child's sake. Unlike a block, that is no secret."""
    return Reach((one_id, other_id)).are_strangers(one_id, other_id)


def sheltered(user_ids: Collection[int]) -> set[int]:
    children = User.objects.filter(pk__in=user_ids, is_sheltered=True)
    return set(children.values_list("pk", flat=True))


def share_a_group(one_id: int, other_id: int) -> bool:
    groups = _groups_of((one_id, other_id))
    return one_id != other_id and not groups[one_id].isdisjoint(groups[other_id])


def groupmates(user_id: int) -> set[int]:
    own = Groups.members().filter(user=user_id).values("group")
    return set(Groups.members().filter(group__in=own).values_list("user", flat=True)) - {user_id}


def _groups_of(user_ids: Collection[int]) -> dict[int, set[int]]:
    groups = defaultdict(set)
    for user_id, group_id in (
        Groups.members().filter(user__in=user_ids).values_list("user", "group")
    ):
        groups[user_id].add(group_id)
    return groups
