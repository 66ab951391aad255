"""Adding up a player's matches, a few series at a time, into all that their pages need."""

from bisect import insort
from collections.abc import Callable, Iterator
from datetime import datetime
from enum import StrEnum
from itertools import chain
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

from django.db.models import Count, Min, Q, Sum
from msgspec import Struct

from games.models import Match
from games.models.matches import term
from games.models.series import SeriesQuerySet
from games.names import FORMER
from games.rules.pairs import BOTH
from games.rules.ruleset import Ruleset
from games.table.results import Ending, WonBy

LATEST_KEPT = 100
"""So many of the latest matches stay sortable by their end, since a player's tables can overlap."""
TREND_MATCHES = 30

Who: TypeAlias = int | str
"""A user's id, `FORMER`, or a bot's level."""


class Outcome(StrEnum):
    """The values are those of History's filter."""

    WON = "won"
    LOST = "lost"
    DRAWN = "drawn"
    UNFINISHED = "unfinished"
    VOID = "void"


LETTERS = {Outcome.WON: "w", Outcome.LOST: "l", Outcome.DRAWN: "d"}
"""Of the outcomes that count."""


class Kind(Struct, frozen=True, array_like=True):
    """What matches are filtered and counted by."""

    opponent: Who | None
    """None for an alias."""
    bot_level: str
    rules: Ruleset
    outcome: Outcome
    is_walkover: bool


class Played(NamedTuple):
    ended_at: datetime
    match_id: int
    seat: int
    letter: str


class Results(Struct, array_like=True):
    """A player's results under any rules, against people or against bots."""

    earlier: str = ""
    """One of the `LETTERS` for each match before the `latest`."""
    latest: list[Played] = []
    races: int = 0
    races_won: int = 0
    hinted_rounds: int = 0

    @property
    def letters(self) -> str:
        return self.earlier + "".join(played.letter for played in self.latest)

    def add(self, row: Any, played: Played) -> None:
        insort(self.latest, played)
        if len(self.latest) > LATEST_KEPT:
            self.earlier += self.latest.pop(0).letter
        self.races += row.races
        self.races_won += row.races - row.races_won_0 if played.seat else row.races_won_0
        self.hinted_rounds += (row.hinted_0, row.hinted_1)[played.seat]


class Times(Struct, array_like=True):
    """How quick a player was under one ruleset, against people or against bots."""

    latest: list[Played] = []
    fastest: tuple[int, int, int] | None = None
    """The round's ms, its match's id and the seat."""

    def add(self, row: Any, played: Played) -> None:
        seat = played.seat
        insort(self.latest, played)
        del self.latest[:-TREND_MATCHES]
        # With a handicap, a round can be short without being fast.
        if (ms := (row.fastest_0, row.fastest_1)[seat]) is not None and not row.handicap:
            self.fastest = min((ms, row.pk, seat), self.fastest or (ms, row.pk, seat))


class Totals(Struct, array_like=True):
    """Stored: raise `stored_totals.VERSION` with any change to what it holds or means."""

    player_id: int
    match_ids: list[int] = []
    """By when their series began, and then by number."""
    kinds: dict[Kind, list[int]] = {}
    """Where in `match_ids` the matches of each kind are."""
    results: dict[bool, Results] = {}
    """By whether it was against a bot. Walkovers are left out."""
    times: dict[tuple[Ruleset, bool], Times] = {}
    """The same, by the rules too."""

    def add(self, tables: SeriesQuerySet | list[UUID], *, with_results: bool = True) -> None:
        """Add these series of the player's, which began after all those added before."""
        for row in (_ROWS if with_results else _ROWS_WITHOUT_ROUNDS).filter(series__in=tables):
            seat = int(row.series__player_0 != self.player_id)
            kind = _kind(row, seat)
            self.kinds.setdefault(kind, []).append(len(self.match_ids))
            self.match_ids.append(row.pk)
            if with_results and kind.outcome in LETTERS and not kind.is_walkover:
                played = Played(row.ended_at, row.pk, seat, LETTERS[kind.outcome])
                with_bot = bool(kind.bot_level)
                self.results.setdefault(with_bot, Results()).add(row, played)
                self.times.setdefault((kind.rules, with_bot), Times()).add(row, played)

    @property
    def opponent_ids(self) -> set[int]:
        return {kind.opponent for kind in self.kinds if isinstance(kind.opponent, int)} - {FORMER}

    def counted(self) -> Iterator[tuple[Kind, int]]:
        """How many matches there are of each kind that was won, lost or drawn."""
        return ((kind, len(found)) for kind, found in self.kinds.items() if kind.outcome in LETTERS)

    def newest_first(self, wanted: Callable[[Kind], bool]) -> list[int]:
        """The ids of the matches of these kinds."""
        places = chain.from_iterable(found for kind, found in self.kinds.items() if wanted(kind))
        return [self.match_ids[place] for place in sorted(places, reverse=True)]


def _kind(row: Any, seat: int) -> Kind:
    person = row.series__player_0 if seat else row.series__player_1
    is_forfeit = row.series__absence_forfeits and row.ending == Ending.FORFEITED
    return Kind(
        opponent=None if row.series__uses_aliases else row.bot_level or person or FORMER,
        bot_level=row.bot_level,
        rules=Ruleset(row.best_of, row.same_rank, row.jokers),
        outcome=_outcome(row, seat),
        is_walkover=is_forfeit and row.score_0 == row.score_1 == 0,
    )


def _outcome(row: Any, seat: int) -> Outcome:
    if row.ending in ("", Ending.ABANDONED):
        return Outcome.UNFINISHED
    if row.voided_at:
        return Outcome.VOID
    if row.winner is None:
        return Outcome.DRAWN
    return Outcome.WON if row.winner == seat else Outcome.LOST


def _of_rounds() -> dict[str, Any]:
    """Sums for each match. Of its rounds, only the index `round_figures` is read."""
    of_rounds: dict[str, Any] = {
        "races": Sum("rounds__races", default=0),
        "races_won_0": Sum("rounds__races_won_0", default=0),
    }
    for seat in BOTH:
        hinted = Q(**{f"rounds__hinted_{seat}": True})
        unaided = Q(rounds__winner=seat, rounds__won_by=WonBy.CARDS)
        unaided &= Q(**{f"rounds__hinted_{seat}": False})
        of_rounds[f"fastest_{seat}"] = Min("rounds__duration_ms", filter=unaided)
        of_rounds[f"hinted_{seat}"] = Count("rounds__winner", filter=hinted)
    return of_rounds


def _rows(**of_rounds: Any) -> Any:
    """A row for each match."""
    terms = {
        name: term(name) for name in ("best_of", "same_rank", "jokers", "bot_level", "handicap")
    }
    fields = (
        *("pk", "ended_at", "ending", "winner", "voided_at", "score_0", "score_1"),
        *("series__player_0", "series__player_1", "series__created_at"),
        *("series__uses_aliases", "series__absence_forfeits"),
    )
    return (
        Match.objects.annotate(**terms, **of_rounds)
        .values_list(*fields, *terms, *of_rounds, named=True)
        .order_by("series__created_at", "-series", "number")
    )


# Built once, because that takes longer than running them.
_ROWS = _rows(**_of_rounds())
_ROWS_WITHOUT_ROUNDS = _rows()
