"""One player's rows. An id may be as it came in a link."""

from typing import Any

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.lookups import Exact

from games.models import MatchQuerySet, Round
from games.models.matches import IMPLAUSIBLE_MS
from games.rules.pairs import BOTH
from practice.models import Run
from stats.days import Scope
from stats.summaries.tallies import PLAYED, way_of

MAX_ID = 2**63 - 1


def dealt(scope: Scope, player: int | str) -> MatchQuerySet:
    # No ordinary comparison of the dates, or SQLite would start from every match in the range.
    return PLAYED.played_by(_id(player)).exclude(~scope.span.holds("started_at"))


def finished(scope: Scope, player: int | str, *way_and_outcome: str) -> QuerySet[Any]:
    """Each has its `way`, and this player's `outcome`."""
    own_seat = Case(When(series__player_0=_id(player), then=0), default=1)
    outcome = Case(
        When(winner=None, then=Value("drawn")),
        When(Exact(F("winner"), own_seat), then=Value("won")),
        default=Value("lost"),
    )
    found = dealt(scope, player).counted().annotate(way=way_of("series__"), outcome=outcome)
    return found.filter(**dict(zip(("way", "outcome"), way_and_outcome, strict=False)))


def between(scope: Scope, player: int | str, opponent: int | str, *outcomes: str) -> QuerySet[Any]:
    pair = _id(player), _id(opponent)
    found = finished(scope, player).filter(series__player_0__in=pair, series__player_1__in=pair)
    return found.filter(Q(outcome__in=outcomes)) if outcomes else found


def runs(scope: Scope, player: int | str, only: str = "dealt") -> QuerySet[Run]:
    own = Run.objects.filter(player=_id(player), deal__day__range=scope.span)
    return {"dealt": own.dealt(), "cleared": own.finished()}[only]


def timed_rounds(scope: Scope, player: int | str) -> QuerySet[Round]:
    return _rounds(scope, player, reaction__isnull=False, hinted__exact=False)


def implausible_rounds(scope: Scope, player: int | str) -> QuerySet[Round]:
    return _rounds(scope, player, reaction__lt=IMPLAUSIBLE_MS, hinted__exact=False)


def held_rounds(scope: Scope, player: int | str) -> QuerySet[Round]:
    return _rounds(scope, player, held__gt=0)


def _rounds(scope: Scope, player: int | str, **of_own_seat: object) -> QuerySet[Round]:
    first, second = (
        Q(**{f"match__series__player_{seat}": _id(player)})
        & Q(**{name.replace("__", f"_{seat}__"): value for name, value in of_own_seat.items()})
        for seat in BOTH
    )
    return Round.objects.filter(first | second, match__in=dealt(scope, player))


def _id(player: int | str) -> int:
    if not 0 < int(player) <= MAX_ID:
        raise ValueError(player)
    return int(player)
