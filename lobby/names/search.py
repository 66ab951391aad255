"""Finding users by a part of a name, whatever its case, accents and spaces."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from django.db.models import Model, Q, QuerySet

from lobby.names.spelling import plain, skeleton

Row = TypeVar("Row", bound=Model)


class NameField(NamedTuple):
    shown: str
    key: str
    """The column that holds `fold` of the name. SQL cannot fold alike on every database."""
    fold: Callable[[str], str]


NAME_FIELDS = [
    NameField("username", "skeleton", skeleton),
    NameField("nickname", "nickname_skeleton", skeleton),
]


def containing(users: QuerySet[Row], part: str) -> QuerySet[Row]:
    if not (wanted := plain(part)):
        return users.none()
    found = Q()
    for field in NAME_FIELDS:
        as_typed = Q(**{f"{field.shown}__icontains": part})
        others = users.filter(**{f"{field.key}__contains": field.fold(part)}).exclude(as_typed)
        # A key can be too loose: by its skeleton, "Ali" is a part of "Sally".
        ids = [pk for pk, name in others.values_list("pk", field.shown) if wanted in plain(name)]
        found |= as_typed | Q(pk__in=ids)
    return users.filter(found)


def in_column(rows: QuerySet[Row], column: str, part: str) -> Q:
    """For a column with no skeleton. SQL matches plain ASCII words, and Python the rest."""
    if not (wanted := plain(part)):
        return Q(pk__in=[])
    others = rows.filter(**{f"{column}__regex": "[^!-~]"}).order_by().distinct()
    names = [name for name in others.values_list(column, flat=True) if wanted in plain(name)]
    return Q(**{f"{column}__icontains": wanted}) | Q(**{f"{column}__in": names})
