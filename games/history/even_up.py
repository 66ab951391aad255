"""The handicap that "Even it up" offers, from the rounds that two people have played."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from games.models import Match, Round, Series
from games.models.matches import term
from games.rules import handicap
from games.rules.handicap import ROUNDS_REMEMBERED, Finish
from games.table.results import Ending, WonBy

MIN_ROUNDS = 3
"""For a handicap that is set without asking. One round is mostly luck."""
RECENT_TABLES = 30
"""Where the latest rounds are looked for first."""


def between(first_id: int, second_id: int) -> int | None:
    """The handicap for a table with aliases, with `first_id` in seat 0, if enough is known."""
    finishes = _finishes(first_id, second_id, with_aliases=True)
    return handicap.fair_handicap(finishes) if len(finishes) >= MIN_ROUNDS else None


def instead_of(chosen: int, first_id: int, second_id: int) -> int | None:
    """A fairer handicap than `chosen` for a table that seats the two in this order, if any."""
    return handicap.instead_of(chosen, _finishes(first_id, second_id))


def after(match: Match) -> int | None:
    """The handicap to offer for a rematch, if this match was lopsided."""
    series = match.series
    first_id, second_id = series.player_0_id, series.player_1_id
    if not (first_id and second_id) or match.ending != Ending.PLAYED or match.voided_at:
        return None
    if series.one_match:
        return None
    finishes = _finishes(first_id, second_id)
    return handicap.after_match(match.score, match.options.handicap, finishes)


def _finishes(first_id: int, second_id: int, *, with_aliases: bool = False) -> list[Finish]:
    """An offer to a named player leaves out rounds under aliases, or it would unmask them."""
    tables = Series.objects.all() if with_aliases else Series.objects.named()
    recent = tables.newest_ids(RECENT_TABLES, first_id, second_id)
    rows = _latest_rounds(recent)
    if len(rows) < ROUNDS_REMEMBERED and len(recent) == RECENT_TABLES:
        rows = _latest_rounds(tables.played_by(first_id).played_by(second_id))
    finishes = []
    for host_id, cards, left_0, left_1 in rows:
        finish = Finish(cards, (left_0, left_1))
        finishes.append(finish if host_id == first_id else finish.from_other_seat())
    return finishes[::-1]


def _latest_rounds(tables: Iterable[Series | UUID]) -> list[tuple[Any, ...]]:
    rounds = Round.objects.filter(
        match__series__in=tables, match__voided_at=None, won_by=WonBy.CARDS
    ).order_by("-ended_at", "-pk")
    rows = rounds.values_list(
        "match__series__player_0", term("handicap", "match__"), "left_0", "left_1"
    )
    return list(rows[:ROUNDS_REMEMBERED])
