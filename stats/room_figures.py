"""The dashboard's figures for rooms. docs/hosting/admin.md defines each."""

from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef

from games.models import Match
from rooms.models import Format, Pairing, Room, Tournament
from stats.days import Span


class Played(NamedTuple):
    format: str
    tournaments: int
    players: float
    matches: int


class Rooms(NamedTuple):
    opened: int
    formats: list[Played]


def within(span: Span) -> Rooms:
    started = Tournament.objects.filter(span.holds("started_at"))
    counts = Match.objects.counted().without_walkovers().filter(pk=OuterRef("match"))
    played = Pairing.objects.filter(Exists(counts), tournament__in=started)
    matches = dict(played.values_list("tournament__format").annotate(Count("pk")))
    sizes: dict[str, list[int]] = {}
    for kind, entrants in started.order_by("format").values_list("format", "entrants"):
        sizes.setdefault(kind, []).append(len(entrants))
    return Rooms(
        Room.objects.filter(span.holds("created_at")).count(),
        [
            Played(
                str(Format(kind).label),
                len(each),
                sum(each) / len(each),
                matches.get(kind, 0),
            )
            for kind, each in sizes.items()
        ],
    )
