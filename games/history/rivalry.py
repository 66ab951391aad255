"""The story of one player's matches against one opponent."""

from datetime import datetime
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.urls import reverse

from games.history.listing import Side, side_of
from games.history.streaks import Streak, best_streak, latest_streak
from games.history.totals import Who
from games.models import Match, MatchQuerySet, Round, Series
from games.models.matches import term
from games.rules.log import BrokenLogError
from games.table.results import Ending, WonBy

FORM_MATCHES = 10
HEAD_STARTS_SHOWN = 6
RUN_UP_MS = 1_500
"""How long before a race its replay opens."""


class Result(NamedTuple):
    match_id: int
    won: bool | None


class ClosestMatch(NamedTuple):
    side: Side
    last_round: Round
    cards_left: int


class ClosestRace(NamedTuple):
    ms: int
    won: bool
    ended_at: datetime
    url: str


class HeadStart(NamedTuple):
    cards: int
    """How many more the reader took."""
    since: datetime
    matches: int


class Rivalry(NamedTuple):
    since: datetime
    last_table: UUID
    form: list[Result]
    """Oldest first."""
    streak: Streak
    best_streaks: tuple[int, int]
    """The reader's, and the opponent's."""
    closest_match: ClosestMatch | None
    closest_race: ClosestRace | None
    head_starts: list[HeadStart]
    """The first that they used, and the latest changes. Empty if they never used one."""

    @property
    def has_changed_sides(self) -> bool:
        return self.head_starts[0].cards * self.head_starts[-1].cards < 0

    @property
    def shrunk_by(self) -> int:
        """In cards, from the first head start."""
        return max(0, abs(self.head_starts[0].cards) - abs(self.head_starts[-1].cards))


def between(user_id: int, who: Who) -> Rivalry | None:
    """None until the two have finished a match under their own names."""
    if isinstance(who, str):
        tables = Series.objects.with_bots(user_id)
    else:
        tables = Series.objects.between(user_id, who)
    matches = Match.objects.counted().filter(series__in=tables).alias(level=term("bot_level"))
    matches = matches.filter(level=who if isinstance(who, str) else "")
    if not (rows := _rows(matches)):
        return None
    seats = [int(row.series__player_0 != user_id) for row in rows]
    results = [
        Result(row.pk, None if row.winner is None else row.winner == seat)
        for row, seat in zip(rows, seats, strict=True)
    ]
    outcomes = [result.won for result in results]
    return Rivalry(
        since=rows[0].ended_at,
        last_table=rows[-1].series,
        form=results[-FORM_MATCHES:],
        streak=latest_streak(outcomes),
        best_streaks=(best_streak(outcomes, won=True), best_streak(outcomes, won=False)),
        closest_match=_closest_match(rows, user_id),
        closest_race=_closest_race(matches, user_id),
        head_starts=_head_starts(rows, seats),
    )


def _rows(matches: MatchQuerySet) -> list[Any]:
    last_round = Round.objects.filter(match=OuterRef("pk")).order_by("-number")
    rows = matches.annotate(
        handicap=term("handicap"),
        won_by=Subquery(last_round.values("won_by")[:1]),
        # One of the two is 0, if the round was played out.
        left=Subquery(last_round.values("left_0")[:1]) + Subquery(last_round.values("left_1")[:1]),
    ).values_list(
        *("pk", "series", "series__player_0", "ended_at", "ending", "winner"),
        *("score_0", "score_1", "handicap", "won_by", "left"),
        named=True,
    )
    return list(rows.order_by("ended_at", "pk"))


def _closest_match(rows: list[Any], user_id: int) -> ClosestMatch | None:
    """By the margin for each round played, and then by the loser's cards in the last."""
    played_out = [row for row in rows if row.ending == Ending.PLAYED and row.won_by == WonBy.CARDS]
    if not played_out:
        return None
    row = min(
        reversed(played_out),
        key=lambda row: (
            Fraction(abs(row.score_0 - row.score_1), row.score_0 + row.score_1),
            row.left,
        ),
    )
    match = Match.objects.select_related("series").get(pk=row.pk)
    return ClosestMatch(
        side_of(match, user_id), match.rounds.defer("log").latest("number"), row.left
    )


def _closest_race(matches: MatchQuerySet, user_id: int) -> ClosestRace | None:
    raced = Round.objects.filter(match__in=matches, closest_ms__isnull=False)
    if not (pk := raced.order_by("closest_ms", "-pk").values_list("pk", flat=True).first()):
        return None
    round_ = Round.objects.select_related("match__series").get(pk=pk)
    try:
        race = min(round_.read_log().races, key=lambda race: abs(race.margin))
    except BrokenLogError:
        return None
    query = {"at": max(0, race.at - RUN_UP_MS)}
    return ClosestRace(
        ms=abs(race.margin),
        won=race.seat != round_.match.series.seat_of(user_id),
        ended_at=round_.ended_at,
        url=reverse("replay", args=[round_.match_id, round_.number], query=query),
    )


def _head_starts(rows: list[Any], seats: list[int]) -> list[HeadStart]:
    taken = [
        (-row.handicap if seat else row.handicap, row.ended_at)
        for row, seat in zip(rows, seats, strict=True)
    ]
    steps: list[HeadStart] = []
    for cards, run in groupby(taken, key=lambda each: each[0]):
        if cards or steps:
            times = [ended_at for _, ended_at in run]
            steps.append(HeadStart(cards, times[0], len(times)))
    return steps[:1] + steps[1:][1 - HEAD_STARTS_SHOWN :]
