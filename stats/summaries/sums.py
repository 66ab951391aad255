"""Adding up the buckets of a range of days."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from stats.days import Scope
from stats.models import Bucket
from stats.summaries.tallies import Figure


class Added(NamedTuple):
    size: int = 0
    total: int = 0

    @classmethod
    def of(cls, parts: Iterable["Added"]) -> "Added":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def mean(self) -> float | None:
        return self.total / self.size if self.size else None


class Sums:
    def __init__(self, scope: Scope, *figures: Figure) -> None:
        self._by_key: dict[str, dict[str, Added]] = defaultdict(dict)
        rows = buckets(scope, figures).values_list("figure", "key")
        for figure, key, *sums in rows.annotate(Sum("count"), Sum("total")):
            self._by_key[figure][key] = Added(*sums)

    def by_key(self, figure: Figure) -> dict[str, Added]:
        return self._by_key[figure]

    def of(self, figure: Figure, keys: Collection[str] = ()) -> Added:
        """With no keys, of them all."""
        found = self._by_key[figure]
        return Added.of(found[key] for key in keys or found if key in found)


def buckets(scope: Scope, figures: Collection[Figure]) -> QuerySet[Bucket]:
    return Bucket.objects.filter(scope.allows(), day__date__range=scope.span, figure__in=figures)
