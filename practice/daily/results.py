"""How a player has done: the day's figures, the board among friends, and the streak."""

from collections.abc import Collection
from datetime import date, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from django.db.models import Count, Q

from lobby import reach
from lobby.friends import friends
from lobby.moderation import blocks
from practice.models import Run
from practice.models.daily import RunQuerySet

RECENT_DAYS = 7
MIN_PLAYERS_FOR_A_PERCENT = 20


class Standing(NamedTuple):
    """Among the whole site's first attempts."""

    place: int
    """Equal times share a place."""
    players: int
    slower: int

    @property
    def percent(self) -> int | None:
        """The share of players beaten. None with few players or for the last: show the place."""
        is_large = self.players >= MIN_PLAYERS_FOR_A_PERCENT
        return (100 * self.slower // self.players or None) if is_large else None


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
    found = Run.objects.on_the_board().filter(deal=run.deal_id, player__is_simulated=False)
    counts = found.aggregate(
        place=Count("ms", filter=Q(ms__lt=run.ms)) + 1,
        players=Count("*"),
        slower=Count("ms", filter=Q(ms__gt=run.ms)),
    )
    return Standing(**counts) if counts["players"] > 1 else None


def board(user_id: int, day: date) -> list[Run]:
    """The first attempts of the player, their friends and their groups' members."""
    if groupmates := reach.groupmates(user_id):
        groupmates -= blocks.blocked_ids(user_id, by_alias_too=False)
    return board_of({user_id, *friends.friend_ids(user_id), *groupmates}, day)


def board_of(user_ids: Collection[int], day: date) -> list[Run]:
    """Quickest first, and those with hints last."""
    players = Q(player__in=user_ids, player__is_active=True)
    runs = Run.objects.finished().filter(players, deal__day=day, counts=True)
    return list(runs.select_related("player").defer("log").order_by("hinted", "ms", "ended_at"))


def streak(user_id: int, today: date) -> int:
    """Days in a row on which they cleared the deal. A day still in play does not end it."""
    runs = Run.objects.filter(player=user_id)
    cleared = set(runs.finished().values_list("deal__day", flat=True).distinct())
    if not cleared:
        return 0
    undecided = {today, *runs.under_way().values_list("deal__day", flat=True)}
    length, day = 0, today
    while day in cleared or day in undecided:
        length, day = length + (day in cleared), day - timedelta(days=1)
    return length


def recent(user_id: int, today: date) -> list[Run]:
    runs = Run.objects.first_attempts().filter(player=user_id, deal__day__lt=today)
    return list(
        runs.select_related("deal")
        .defer("log", "deal__par_log")
        .order_by("-deal__day")[:RECENT_DAYS]
    )


def new_best(run: Run) -> Best | None:
    """A first attempt is compared with other days', and a practice run with its own day's."""
    earlier = Run.objects.finished().filter(player=run.player_id, hinted=run.hinted, pk__lt=run.pk)
    compared = earlier.filter(counts=True) if run.counts else earlier.filter(deal=run.deal_id)
    quickest = compared.order_by("ms").values_list("ms", flat=True).first()
    if run.ms is None or quickest is None or run.ms >= quickest:
        return None
    return Best.EVER if run.counts else Best.TODAY
