"""A group's members as its pages show them."""

from collections.abc import Iterable
from typing import NamedTuple

from groups.models import Group, Member
from lobby.models import User
from lobby.names import rules

_SHOWN = "username", "nickname", "is_guest", "is_active", "in_care", "animal", "colour"


class Person(NamedTuple):
    member: Member
    user: User
    name: str
    """Theirs, with a number if another member has it too."""


def everyone(group: Group) -> list[Person]:
    """By name, with those who are banned or have left, but not those who were deleted."""
    rows = group.members.filter(user__isnull=False).select_related("user")
    own = (field.name for field in Member._meta.fields)
    members = list(rows.only(*own, *(f"user__{name}" for name in _SHOWN)))
    # A child keeps their name, whatever another member later chooses to be called.
    members.sort(key=lambda each: (each.left_at is not None, not each.in_care, each.pk))
    taken: set[str] = set()
    people = []
    for member in filter(lambda each: each.user, members):
        name = next(each for each in rules.numbered(member.name) if each.casefold() not in taken)
        taken.add(name.casefold())
        people.append(Person(member, member.player, name))
    return sorted(people, key=lambda person: person.name.casefold())


def active(people: Iterable[Person]) -> list[Person]:
    return [each for each in people if each.user.is_active and not each.member.left_at]


def of(group: Group) -> list[Person]:
    return active(everyone(group))
