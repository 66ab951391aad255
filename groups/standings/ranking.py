"""A period's standings, from the members' stored days."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Sum

from groups.models import Group
from groups.roster import Person
from groups.standings.periods import Period
from groups.standings.rule import Score

FIGURES = "played", "won", "lost", "points"


class Line(NamedTuple):
    place: int | None
    """Shared by those who are level. None for someone who has not played."""
    person: Person
    score: Score


def scores(group: Group, period: Period) -> dict[int, Score]:
    """By member."""
    days = group.days.filter(day__range=(period.first_day, period.last_day))
    sums = days.values_list("member").annotate(*map(Sum, FIGURES))
    return {member_id: Score(*figures) for member_id, *figures in sums}


def lines(group: Group, period: Period, people: Iterable[Person]) -> list[Line]:
    """Best first."""
    found = scores(group, period)
    scored = [(each, found.get(each.member.pk, Score())) for each in people]
    scored.sort(key=lambda pair: pair[1].merit, reverse=True)
    places: dict[tuple[int, ...], int] = {}
    return [
        Line(places.setdefault(score.merit, place) if score.played else None, person, score)
        for place, (person, score) in enumerate(scored, 1)
    ]
