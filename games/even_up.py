"""Even it up, from the rounds that two people have played against each other."""

from games.models import Match, Round, Series
from games.models.matches import term
from games.rules import handicap
from games.rules.handicap import ROUNDS_REMEMBERED, Finish
from games.table.results import Ending, WonBy


def instead_of(
    chosen: int, first_id: int, second_id: int, *, uses_aliases: bool = False
) -> int | None:
    """A fairer handicap than `chosen` for a table that seats the two in this order, if any.

    Rounds played under aliases count only for another table that `uses_aliases`.
    """
    return handicap.instead_of(chosen, _finishes(first_id, second_id, uses_aliases))


def after(match: Match) -> int | None:
    """The handicap to offer for a rematch, if this match was lopsided."""
    series = match.series
    first_id, second_id = series.player_0_id, series.player_1_id
    if not (first_id and second_id) or match.ending != Ending.PLAYED or match.voided_at:
        return None
    if series.one_match:
        return None
    finishes = _finishes(first_id, second_id, series.uses_aliases)
    return handicap.after_match(match.score, match.options.handicap, finishes)


def _finishes(first_id: int, second_id: int, with_aliases: bool) -> list[Finish]:
    tables = Series.objects.played_by(first_id).played_by(second_id)
    if not with_aliases:
        tables = tables.named()
    rounds = Round.objects.filter(
        match__series__in=tables, match__voided_at=None, won_by=WonBy.CARDS
    ).order_by("-ended_at", "-pk")
    rows = rounds.values_list(
        "match__series__player_0", term("handicap", "match__"), "left_0", "left_1"
    )
    finishes = []
    for host_id, cards, left_0, left_1 in rows[:ROUNDS_REMEMBERED]:
        finish = Finish(cards, (left_0, left_1))
        finishes.append(finish if host_id == first_id else finish.from_other_seat())
    return finishes[::-1]
