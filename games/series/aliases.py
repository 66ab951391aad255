"""The names that a room's table shows in place of its players' own."""

from collections.abc import Collection, Iterator

from django.db.models import Q

from games.models import Series
from games.models.series import SeriesQuerySet
from games.rules.pairs import BOTH, other


def met_by(user_id: int) -> Iterator[str]:
    for seat in BOTH:
        yield from (
            _seated(seat, [user_id]).values_list(f"alias_{other(seat)}", flat=True).distinct()
        )


def tables_against(user_id: int, aliases: list[str]) -> SeriesQuerySet:
    theirs = Q(player_0=user_id, alias_1__in=aliases) | Q(player_1=user_id, alias_0__in=aliases)
    return Series.objects.aliased().filter(theirs)


def replace(user_id: int, old: str, new: str) -> None:
    for seat in BOTH:
        _seated(seat, [user_id]).filter(**{f"alias_{seat}": old}).update(**{f"alias_{seat}": new})


def erase(user_ids: Collection[int]) -> None:
    for seat in BOTH:
        _seated(seat, user_ids).update(**{f"alias_{seat}": ""})


def _seated(seat: int, user_ids: Collection[int]) -> SeriesQuerySet:
    return Series.objects.aliased().filter(**{f"player_{seat}__in": user_ids})
