"""Who won each of many finished tournaments, without ranking them all again."""

from collections.abc import Sequence
from typing import NamedTuple

from games.models import Match
from rooms.models import Member, Pairing, Tournament
from rooms.tournaments.state import State


class Won(NamedTuple):
    tournament: Tournament
    winners: list[Member]


def of(tournaments: Sequence[Tournament]) -> list[Won]:
    """Two queries, and a few more for one with a voided match."""
    voided = Pairing.objects.filter(match__in=Match.objects.voided().values("pk"))
    changed = set(voided.values_list("tournament", flat=True)) if tournaments else set()
    ids = {
        each: State(each.room, each).winner_ids if each.pk in changed else each.winner_ids or []
        for each in tournaments
    }
    members = Member.objects.in_bulk({pk for pks in ids.values() for pk in pks})
    return [Won(each, [members[pk] for pk in pks]) for each, pks in ids.items()]
