"""Who came on which day: by the door, to the group's page or a game night, or to play a member."""

from datetime import date
from typing import NamedTuple

from games.days import day_of, today
from groups import roster
from groups.models import Day, Group, Member
from groups.standings.periods import Period


class Register(NamedTuple):
    days: list[date]
    """Those on which anyone came."""
    came: list[tuple[roster.Person, set[date]]]


def note(member: Member) -> None:
    came = Day(group_id=member.group_id, member=member, day=today())
    Day.objects.bulk_create([came], ignore_conflicts=True)


def take_back(member: Member) -> None:
    """Someone else had come under their name."""
    member.days.filter(day=today(), played=0).delete()


def register(group: Group, period: Period) -> Register:
    people = {each.member.pk: each for each in roster.of(group)}
    came: dict[int, set[date]] = {pk: set() for pk in people}
    days = group.days.filter(day__range=(period.first_day, period.last_day), member__in=people)
    joined = {pk: day_of(each.member.joined_at) for pk, each in people.items()}
    for pk, day in days.values_list("member", "day"):
        if day >= joined[pk]:  # They may have played a member before that.
            came[pk].add(day)
    return Register(sorted(set().union(*came.values())), [(people[pk], came[pk]) for pk in people])
