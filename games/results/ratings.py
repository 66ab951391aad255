"""Ratings (openskill), from finished matches between two accounts, on the standard terms."""

from collections.abc import Collection
from itertools import groupby

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Max, OuterRef, Subquery
from django.utils import timezone
from openskill.models import PlackettLuce

from games.history import pair_record
from games.models import Match, Rating, StaleRating
from games.models.ratings import START_MU
from games.rules.pairs import Pair
from games.table.results import Ending
from realtime.db import advisory_locks

ROWS_A_STEP = 400
"""Even, so that a match's two rows stay together."""

_model = PlackettLuce(mu=START_MU)
_NEWEST_IDS = get_user_model().objects.values(
    rating=Subquery(Rating.objects.filter(player=OuterRef("pk")).order_by("-pk").values("pk")[:1])
)


def latest(player_ids: Collection[int]) -> dict[int, Rating]:
    """The rating of each of these players who has one."""
    newest = _NEWEST_IDS.filter(pk__in=player_ids)
    return {rating.player_id: rating for rating in Rating.objects.filter(pk__in=newest)}


def rate_pair(
    match_id: int, players: Pair[int], winner: int | None, current: dict[int, Rating]
) -> list[Rating]:
    """Both players' ratings after a match, by seat and unsaved. They go into `current` too."""
    before = [current.get(player) for player in players]
    teams = [[_model.rating(old.mu, old.sigma) if old else _model.rating()] for old in before]
    after = _model.rate(teams, ranks=[float(winner == 1), float(winner == 0)])
    for player, old, [new] in zip(players, before, after, strict=True):
        count = old.matches + 1 if old else 1
        current[player] = Rating(
            match_id=match_id, player_id=player, mu=new.mu, sigma=new.sigma, matches=count
        )
    return [current[player] for player in players]


def rate(*matches: Match) -> None:
    """Rate those that count, in order. Call it once, in the transaction that ends them."""
    pairs = [(match, players) for match in matches if (players := _rated_players(match))]
    if not pairs:
        return
    seated = get_user_model().objects.filter(pk__in={pk for _, pair in pairs for pk in pair})
    accounts = set(seated.filter(is_guest=False).values_list("pk", flat=True))
    if rated := [(match, players) for match, players in pairs if accounts.issuperset(players)]:
        lock()
        current = latest(accounts)
        Rating.objects.bulk_create(
            rating
            for match, players in rated
            for rating in rate_pair(match.pk, players, match.winner, current)
        )


def _rated_players(match: Match) -> Pair[int] | None:
    series = match.series
    first, second = series.player_0_id, series.player_1_id
    # Under an alias, a change of rating would give away whose account it was.
    counts = series.is_named and match.options.is_rated and match.ending != Ending.ABANDONED
    return (first, second) if first and second and counts else None


def void(match: Match) -> bool:
    """Void a match that has ended, and rate all that followed as if it had never been."""
    if voided := mark_void(match):
        repair()
    return voided


@transaction.atomic
def mark_void(match: Match) -> bool:
    """The quick half of `void`. One `repair` does the rest for any number of matches."""
    lock()
    ended = Match.objects.filter(pk=match.pk, voided_at=None).exclude(ending="")
    if not ended.update(voided_at=timezone.now()):
        return False
    removed = Rating.objects.filter(match=match)
    StaleRating.objects.bulk_create(StaleRating(player_id=r.player_id, since=r.pk) for r in removed)
    removed.delete()
    pair_record.changed(match.series.player_0_id, match.series.player_1_id)
    return True


def repair() -> None:
    work = Repair()
    while work.step():
        pass


class Repair:
    """Works ratings out again after a void, in transactions short enough for play to go on.

    A changed rating changes that player's next opponent's, and so on through later matches. The
    work starts from the `StaleRating` rows and deletes them last, so it can be begun again at any
    point.
    """

    def __init__(self) -> None:
        self._stale: list[StaleRating] = []

    def step(self) -> bool:
        """Work out one batch again. True if there is more to do."""
        if not (self._stale or self._begin()):
            return False
        changed, more = self._rate_batch()
        with transaction.atomic():
            lock()
            # Another match has been voided, or another process has finished this work.
            if list(StaleRating.objects.order_by("pk")) != self._stale:
                self._stale = []
                return True
            if not more:
                # Matches that ended since the batch was read were rated from stale figures.
                late, more = self._rate_batch()
                changed += late
            Rating.objects.bulk_create(
                changed,
                update_conflicts=True,
                unique_fields=["match", "player"],
                update_fields=["mu", "sigma", "matches"],
            )
            if not more:
                StaleRating.objects.all().delete()
        return more

    def _begin(self) -> bool:
        self._stale = list(StaleRating.objects.order_by("pk"))
        self._done_to = min((stale.since for stale in self._stale), default=0)
        self._affected = {stale.player_id for stale in self._stale}
        self._current: dict[int, Rating] = {}
        return bool(self._stale)

    def _rate_batch(self) -> tuple[list[Rating], bool]:
        later = Rating.objects.filter(pk__gt=self._done_to).order_by("pk")
        fields = ("match_id", "match__winner", "pk", "player_id", "mu", "sigma", "matches")
        rows = list(later.values_list(*fields, named=True)[:ROWS_A_STEP])
        if unseen := {row.player_id for row in rows} - self._current.keys():
            # Not `latest`, which knows nothing of deleted accounts.
            earlier = Rating.objects.filter(player__in=unseen, pk__lte=self._done_to)
            newest = earlier.values("player").annotate(newest=Max("pk")).values("newest")
            self._current |= {r.player_id: r for r in Rating.objects.filter(pk__in=newest)}
        changed = []
        for (match_id, winner), pair in groupby(rows, key=lambda row: row[:2]):
            first, second = pair
            players = (first.player_id, second.player_id)
            if self._affected.isdisjoint(players):
                for row in (first, second):
                    stored = Rating(mu=row.mu, sigma=row.sigma, matches=row.matches)
                    self._current[row.player_id] = stored
            else:
                self._affected.update(players)
                changed += rate_pair(match_id, players, winner, self._current)
            self._done_to = second.pk
        return changed, len(rows) == ROWS_A_STEP


def lock() -> None:
    """Each rating builds on the last, so one transaction rates at a time."""
    advisory_locks.take(advisory_locks.RATINGS)
