"""Finding users by a part of a name, whatever its case, accents and spaces."""

from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from lobby.names.spelling import plain, skeleton

Row = TypeVar("Row", bound=Model)


SKELETON_OF = {"username": "skeleton", "nickname": "nickname_skeleton"}
"""Skeletons are stored, because SQL cannot fold names alike on every database."""


def containing(users: QuerySet[Row], part: str) -> QuerySet[Row]:
    if not (wanted := plain(part)):
        return users.none()
    found = Q()
    for name_field, skeleton_field in SKELETON_OF.items():
        as_typed = Q(**{f"{name_field}__icontains": part})
        others = users.filter(**{f"{skeleton_field}__contains": skeleton(part)}).exclude(as_typed)
        # A skeleton can be too loose: by it, "Ali" is a part of "Sally".
        ids = [pk for pk, name in others.values_list("pk", name_field) if wanted in plain(name)]
        found |= as_typed | Q(pk__in=ids)
    return users.filter(found)


def in_column(rows: QuerySet[Row], column: str, part: str) -> Q:
    """For a column with no skeleton. SQL matches plain ASCII words, and Python the rest."""
    if not (wanted := plain(part)):
        return Q(pk__in=[])
    others = rows.filter(**{f"{column}__regex": "[^!-~]"}).order_by().distinct()
    names = [name for name in others.values_list(column, flat=True) if wanted in plain(name)]
    return Q(**{f"{column}__icontains": wanted}) | Q(**{f"{column}__in": names})
