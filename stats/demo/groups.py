"""Simulated families, who join before their first game and then mostly play each other."""

from datetime import datetime

from django.db import transaction

from games.days import today
from groups.models import Group
from groups.standings import results
from lobby.other_codes import unused_code
from stats.demo.players import MARK, Population

SIZE = 4


def start(population: Population, at: datetime) -> Group:
    family = [population.newcomer(at, stays=True) for _ in range(SIZE)]
    name = family[0].user.username.replace(MARK, f"family {MARK}")
    group = Group.objects.create(
        name=name, code=unused_code(), crowned_until=today(), created_at=at
    )
    for player in family:
        leads_since = at if player is family[0] else None
        group.members.create(user=player.user, joined_at=at, leads_since=leads_since)
        player.friends += [other for other in family if other is not player]
    return group


@transaction.atomic
def count_results(group: Group) -> None:
    for member in group.members.select_related("user"):
        results.add_earlier(group, member)
