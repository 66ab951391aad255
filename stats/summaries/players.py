"""Who played on each day, and with whom, and each player's sum of their days."""

from collections import Counter
from collections.abc import Collection
from datetime import date, datetime
from operator import itemgetter
from typing import Any

from django.db.models import Count, Max, Min, OuterRef, Subquery, Sum, Value
from django.db.models.functions import Coalesce

from games.days import day_of
from games.models import Round, Series
from games.models.matches import COUNTED, IMPLAUSIBLE_MS
from games.rules.pairs import BOTH
from lobby.accounts.extensions import Extension
from lobby.models import Invite, User
from practice.models import Run
from stats.days import ONE_WEEK, MondayOf, Span, week_of
from stats.models import PairDay, Player, PlayerDay, Way
from stats.summaries.tallies import PLAYED, by_day, way_of

WEEKS_FOLLOWED = 8
SUMS = ("matches", "finished", "rounds")
PLAYERS = ("series__player_0", "series__player_1")


def player_days(span: Span) -> list[PlayerDay]:
    found: dict[tuple[date, int], PlayerDay] = {}

    def dealt(day: date, simulated: bool, player_id: int, at: datetime, way: str) -> PlayerDay:
        if not (row := found.get((day, player_id))):
            row = PlayerDay(day_id=day, simulated=simulated, player_id=player_id)
            found[day, player_id] = row
        if not row.first_at or at < row.first_at:
            row.first_at, row.first_way = at, way
        row.last_at = max(at, row.last_at or at)
        return row

    matches = (
        by_day(PLAYED, span)
        .annotate(is_finished=COUNTED)
        .values_list(
            *("day_id", "simulated", "started_at", way_of("series__")),
            *("score_0", "score_1", "is_finished", *PLAYERS),
        )
    )
    for day, simulated, at, way, score_0, score_1, is_finished, *players in matches:
        for player_id in filter(None, players):
            row = dealt(day, simulated, player_id, at, way)
            row.matches += 1
            row.finished += is_finished
            row.rounds += score_0 + score_1
    runs = by_day(Run.objects.dealt(), span).values_list(
        "day_id", "simulated", "player", Coalesce("started_at", "created_at"), "ms"
    )
    for day, simulated, player_id, at, ms in runs:
        dealt(day, simulated, player_id, at, Way.DAILY).rounds += ms is not None
    for seat in BOTH:
        for round_id, day, player_id, *timing in _timings(span, seat):
            if (day, player_id) in found:
                _add_round(found[day, player_id], round_id, *timing)
    return list(found.values())


def _timings(span: Span, seat: int) -> Any:
    own = (f"{field}_{seat}" for field in ("match__series__player", "held", "reaction", "hinted"))
    return by_day(Round.objects.all(), span).values_list("pk", "day_id", *own)


def _add_round(row: PlayerDay, round_id: int, held: int, ms: int | None, hinted: bool) -> None:
    row.held_ms += held
    if ms is None or hinted:
        return
    row.timed_rounds += 1
    row.quickest_ms = ms if row.quickest_ms is None else min(ms, row.quickest_ms)
    if ms < IMPLAUSIBLE_MS:
        row.implausible_rounds += 1
        row.first_implausible_id = min(round_id, row.first_implausible_id or round_id)
        row.last_implausible_id = max(round_id, row.last_implausible_id or round_id)


def pair_days(span: Span) -> list[PairDay]:
    rows = by_day(PLAYED.counted(), span).values_list("day_id", "simulated", *PLAYERS)
    counts = Counter((day, simulated, *sorted(pair)) for day, simulated, *pair in rows if all(pair))
    return [
        PairDay(day=day, simulated=simulated, first_id=first, second_id=second, matches=matches)
        for (day, simulated, first, second), matches in counts.items()
    ]


def seated(span: Span) -> list[Player]:
    """Everyone who had a seat or waited for an opponent, as they would be with no game."""
    made = span.holds("created_at")
    tables = Series.objects.filter(made).values_list(
        "created_at", "simulated", way_of(), "player_0", "player_1"
    )
    invites = Invite.objects.filter(made).values_list(
        "created_at", "host__is_simulated", Value(Way.INVITE), "host"
    )
    latest_first = sorted([*tables, *invites], key=itemgetter(0), reverse=True)
    earliest = {pk: row[:3] for row in latest_first for pk in row[3:] if pk}
    return [
        Player(user_id=pk, simulated=simulated, first_at=at, first_day=day_of(at), first_way=way)
        for pk, (at, simulated, way) in earliest.items()
    ]


def add_up(player_ids: Collection[int]) -> None:
    """For the players whose days have just been stored."""
    # A row that a 0.2.0 server wrote has no times, and is about to be written again.
    known = PlayerDay.objects.exclude(first_at=None)
    earliest = known.filter(player_id=OuterRef("player_id")).order_by("day")
    rows = (
        known.filter(player_id__in=player_ids)
        .values_list("player_id", "simulated")
        .annotate(Min("first_at"), Min("day"), Max("last_at"), Count("day"), *map(Sum, SUMS))
        .annotate(way=Subquery(earliest.values("first_way")[:1]))
    )
    fields = ("simulated", "first_at", "first_day", "last_at", "days", *SUMS, "first_way")
    sums = {pk: Player(user_id=pk, **dict(zip(fields, row, strict=True))) for pk, *row in rows}
    mondays = known.filter(player_id__in=sums).values_list("player_id", MondayOf("day"))
    for pk, monday in mondays.distinct():
        if (later := (monday - week_of(sums[pk].first_day).first) // ONE_WEEK) <= WEEKS_FOLLOWED:
            sums[pk].weeks |= 1 << later
    Player.objects.bulk_create(
        sums.values(),
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=[*fields, "weeks"],
    )
    # Their games were voided, or they were deleted or merged.
    with_none = Player.objects.filter(pk__in={*player_ids} - sums.keys())
    with_none.exclude(pk__in=User.objects.values("pk")).delete()
    with_none.update(last_at=None, days=0, weeks=0, **dict.fromkeys(SUMS, 0))


def _move_seat(guest: User, account: User) -> None:
    """Or a guest who was never dealt would stay in the funnel as a second person."""
    undealt = Player.objects.filter(pk=guest.pk, days=0)
    if seat := undealt.first():
        seat.user = account
        Player.objects.bulk_create([seat], ignore_conflicts=True)
        undealt.delete()


EXTENSION = Extension(export=lambda user: {}, move=_move_seat)
