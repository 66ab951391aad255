"""Changing the stored copies of an alias: the name that a player went by in a room."""

from collections.abc import Collection

from django.db import transaction

from games.models import Series
from games.rules.pairs import BOTH
from lobby.models import Block, User


def erase(user_ids: Collection[int]) -> None:
    """Before these users are deleted. Blocks and reports of them go with the users."""
    for seat in BOTH:
        seated = Series.objects.filter(uses_aliases=True, **{f"player_{seat}__in": user_ids})
        seated.update(**{f"alias_{seat}": ""})


@transaction.atomic
def replace(player: User, old: str, new: str) -> None:
    for seat in BOTH:
        seated = Series.objects.filter(**{f"player_{seat}": player, f"alias_{seat}": old})
        seated.update(**{f"alias_{seat}": new})
    blocks = Block.objects.filter(blocked=player)
    under_both = blocks.filter(alias=new).values("blocker")
    blocks.filter(alias=old).exclude(blocker__in=under_both).update(alias=new)
    blocks.filter(alias=old).exclude(alias=new).delete()
