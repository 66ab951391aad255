"""Ratings (openskill), from finished matches between two accounts with no handicap."""

from collections.abc import Collection
from itertools import groupby

from django.contrib.auth import get_user_model
from django.db import connection, transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone
from openskill.models import PlackettLuce

from games.models import Match, Rating
from games.models.ratings import START_MU
from games.rules.pairs import Pair

_model = PlackettLuce(mu=START_MU)
_LOCK_ID = 0x5BEED


def latest(player_ids: Collection[int]) -> dict[int, Rating]:
    """The rating of each of these players who has one."""
    own = Rating.objects.filter(player=OuterRef("pk")).order_by("-pk").values("pk")
    newest = get_user_model().objects.filter(pk__in=player_ids).values(rating=Subquery(own[:1]))
    return {rating.player_id: rating for rating in Rating.objects.filter(pk__in=newest)}


def rate_pair(
    match_id: int, players: Pair[int], winner: int | None, standing: dict[int, Rating]
) -> list[Rating]:
    """Both players' ratings after a match, by seat and unsaved. They go into `standing` too."""
    before = [standing.get(player) for player in players]
    teams = [[_model.rating(old.mu, old.sigma) if old else _model.rating()] for old in before]
    after = _model.rate(teams, ranks=[float(winner == 1), float(winner == 0)])
    for player, old, [new] in zip(players, before, after, strict=True):
        count = old.matches + 1 if old else 1
        standing[player] = Rating(
            match_id=match_id, player_id=player, mu=new.mu, sigma=new.sigma, matches=count
        )
    return [standing[player] for player in players]


@transaction.atomic
def rate(match: Match) -> None:
    """Rate a match that has just ended, if it counts. Doing so again changes nothing."""
    series = match.series
    first, second = series.player_0, series.player_1
    if not (first and second) or first.is_guest or second.is_guest or series.handicap:
        return
    take_turn()
    if Match.objects.counted().filter(pk=match.pk, ratings=None).exists():
        players = (first.pk, second.pk)
        Rating.objects.bulk_create(rate_pair(match.pk, players, match.winner, latest(players)))


@transaction.atomic
def void(match: Match) -> bool:
    """Strike out a match that has ended, and rate all that followed as if it had never been."""
    take_turn()
    ended = Match.objects.filter(pk=match.pk, voided_at=None).exclude(ending="")
    if not ended.update(voided_at=timezone.now()):
        return False
    if struck := list(match.ratings.order_by("pk")):
        match.ratings.all().delete()
        _rate_again(since=struck[0].pk, touched={rating.player_id for rating in struck})
    return True


def _rate_again(since: int, touched: set[int]) -> None:
    """A changed rating changes that player's next opponent's, and so on through later matches."""
    later = Rating.objects.filter(pk__gt=since).order_by("pk")
    rows = later.values_list("match_id", "match__winner", "pk", "player_id")
    standing: dict[int, Rating] = {}
    changed = []
    for (match_id, winner), pair in groupby(rows, key=lambda row: row[:2]):
        (*_, first_row, first), (*_, _, second) = pair
        if touched.isdisjoint((first, second)):
            continue
        for player in {first, second} - standing.keys():
            if old := Rating.objects.filter(player=player, pk__lt=first_row).order_by("pk").last():
                standing[player] = old
        touched |= {first, second}
        changed += rate_pair(match_id, (first, second), winner, standing)
    Rating.objects.bulk_create(
        changed,
        batch_size=2_000,
        update_conflicts=True,
        unique_fields=["match", "player"],
        update_fields=["mu", "sigma", "matches"],
    )


def take_turn() -> None:
    """Each rating builds on the last, so one transaction rates at a time. SQLite's always do."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK_ID])
