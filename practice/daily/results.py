"""How a player has done: the day's figures, the board among friends, and the streak."""

from datetime import date, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from django.db.models import Count, Q

from lobby import friends
from practice.models import Run
from practice.models.daily import RunQuerySet

RECENT_DAYS = 7


class Standing(NamedTuple):
    """Among the whole site's first attempts."""

    percent: int
    """Of them, the player's own included, that were no quicker."""
    players: int


class Best(StrEnum):
    EVER = auto()
    TODAY = auto()


def own(user_id: int | None, day: date) -> RunQuerySet:
    runs = Run.objects.filter(player=user_id, deal__day=day) if user_id else Run.objects.none()
    return runs.defer("log")


def best(runs: RunQuerySet) -> Run | None:
    """One with hints only if there is no other."""
    return runs.finished().order_by("hinted", "ms").first()


def standing(run: Run) -> Standing | None:
    """None for a run that is not on the board, or is alone there."""
    if not run.counts or run.hinted or run.ms is None:
        return None
    found = Run.objects.on_the_board().filter(deal=run.deal_id)
    counts = found.aggregate(players=Count("*"), slower=Count("ms", filter=Q(ms__gte=run.ms)))
    players = counts["players"]
    return Standing(max(1, 100 * counts["slower"] // players), players) if players > 1 else None


def board(user_id: int, day: date) -> list[Run]:
    """The player's and their friends' first attempts, quickest first, and those with hints last."""
    players = Q(player__in=[user_id, *friends.friend_ids(user_id)], player__is_active=True)
    runs = Run.objects.finished().filter(players, deal__day=day, counts=True)
    return list(runs.select_related("player").defer("log").order_by("hinted", "ms", "ended_at"))


def streak(user_id: int, today: date) -> int:
    """Days in a row on which they cleared the deal. Today does not break it until it is over."""
    runs = Run.objects.finished().filter(player=user_id, deal__day__lte=today)
    days = runs.order_by("-deal__day").values_list("deal__day", flat=True).distinct()
    length, expected = 0, today
    for day in days:
        if day != expected and (length or day != today - timedelta(days=1)):
            break
        length, expected = length + 1, day - timedelta(days=1)
    return length


def recent(user_id: int, today: date) -> list[Run]:
    runs = Run.objects.finished().filter(player=user_id, counts=True, deal__day__lt=today)
    return list(
        runs.select_related("deal")
        .defer("log", "deal__par_log")
        .order_by("-deal__day")[:RECENT_DAYS]
    )


def new_best(run: Run) -> Best | None:
    """Like against like: a first attempt against other days', and practice against today's runs."""
    earlier = Run.objects.finished().filter(player=run.player_id, hinted=run.hinted, pk__lt=run.pk)
    rivals = earlier.filter(counts=True) if run.counts else earlier.filter(deal=run.deal_id)
    quickest = rivals.order_by("ms").values_list("ms", flat=True).first()
    if run.ms is None or quickest is None or run.ms >= quickest:
        return None
    return Best.EVER if run.counts else Best.TODAY
