"""A player's own matches: finding them, and showing each from that player's side."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Prefetch
from django.utils.safestring import SafeString
from django.utils.translation import pgettext_lazy
from msgspec.structs import asdict

from games import wording
from games.history.totals import Totals
from games.models import Match, MatchQuerySet, Round
from games.rules.pairs import Pair, other
from games.table.results import Ending

EXPORT_BATCH = 250
CSV_HEADINGS = [
    *("started_at", "ended_at", "series", "match", "opponent", "bot", "result", "ending"),
    *("rounds_won", "rounds_lost", "seconds_played", "flips", "races_won", "races_lost"),
    *("best_of", "same_rank", "jokers", "head_start", "in_room", "rounds_with_hints"),
]
OUTCOME_LABELS = {
    # Translators: A small badge on a match that the reader won.
    "Won": pgettext_lazy("result of a match", "Won"),
    "Lost": pgettext_lazy("result of a match", "Lost"),
    "Draw": pgettext_lazy("result of a match", "Draw"),
    "In play": pgettext_lazy("result of a match", "In play"),
    "Abandoned": pgettext_lazy("result of a match", "Abandoned"),
    # Translators: An admin struck the match out.
    "Void": pgettext_lazy("result of a match", "Void"),
}


class Side(NamedTuple):
    """A match as one seat saw it."""

    match: Match
    seat: int

    @property
    def opponent(self) -> str:
        return self.match.names[other(self.seat)]

    @property
    def score(self) -> Pair[int]:
        return self.match.score[self.seat], self.match.score[other(self.seat)]

    @property
    def outcome(self) -> str:
        """The same in every language, as exports have it."""
        if self.match.voided_at:
            return "Void"
        if not self.match.ending:
            return "In play"
        if self.match.winner is None:
            return "Draw" if self.match.ending == Ending.PLAYED else "Abandoned"
        return "Won" if self.match.winner == self.seat else "Lost"

    @property
    def outcome_label(self) -> str:
        return str(OUTCOME_LABELS[self.outcome])

    @property
    def short_terms(self) -> list[SafeString]:
        return wording.from_seat(self.match.options, self.seat, self.opponent)


class SeriesGroup(NamedTuple):
    """Matches of one series, with the whole series' score."""

    sides: list[Side]
    score: Pair[int]


def side_of(match: Match, user_id: int | None) -> Side:
    """Staff who did not play look on from seat 0."""
    return Side(match, match.series.seat_of(user_id) or 0)


def matches_of(user_id: int) -> MatchQuerySet:
    """Newest first, unfinished ones too, each with its players and rounds."""
    return (
        Match.objects.played_by(user_id)
        .select_related("series__player_0", "series__player_1")
        .prefetch_related(Prefetch("rounds", Round.objects.defer("log")))
        .order_by("-started_at", "-pk")
    )


def find(totals: Totals, *, opponent_id: int | None, result: str, against: str) -> list[int]:
    """Match ids, the newest series first. An empty filter lets everything by."""
    return totals.newest_first(
        lambda kind: (
            opponent_id in (None, kind.opponent)
            and result in ("", kind.outcome)
            and against in ("", kind.bot_level, "bots" if kind.bot_level else "people")
        )
    )


def runs(match_ids: Collection[int], user_id: int) -> list[SeriesGroup]:
    """These matches, in this order, grouped by series."""
    found = Match.objects.select_related("series__player_0", "series__player_1").in_bulk(match_ids)
    sides = [side_of(found[pk], user_id) for pk in match_ids]
    tables = {side.match.series_id for side in sides}
    wins = Counter(
        Match.objects.counted().filter(series__in=tables).values_list("series", "winner")
    )
    return [
        SeriesGroup(list(run), (wins[table, seat], wins[table, other(seat)]))
        for (table, seat), run in groupby(sides, lambda side: (side.match.series_id, side.seat))
    ]


def every_match(user_id: int | None) -> Iterator[Match]:
    """For an export: read a batch at a time. A visitor has none."""
    for match in matches_of(user_id).iterator(EXPORT_BATCH) if user_id else ():
        yield match
        # A match and its rounds refer to each other, and would wait for the garbage collector.
        vars(match).pop("_prefetched_objects_cache").clear()


def as_data(match: Match, user_id: int | None) -> dict[str, Any]:
    """Every pair is by seat."""
    return {
        "series": match.series_id,
        "number": match.number,
        "players": match.english_names,
        "seat": match.series.seat_of(user_id),
        "bot": match.bot_level or None,
        "room": match.series.back_to or None,
        "handicap": match.options.handicap,
        "rules": asdict(match.options.rules),
        "started_at": match.started_at,
        "ended_at": match.ended_at,
        "ending": match.ending or None,
        "void": match.voided_at is not None,
        "winner": match.winner,
        "score": match.score,
        "rounds": [
            {
                "number": round_.number,
                "winner": round_.winner,
                "won_by": round_.won_by,
                "ms": round_.duration_ms,
                "left": (round_.left_0, round_.left_1),
                "flips": round_.flips,
                "races": round_.races,
                "closest_ms": round_.closest_ms,
                "round_trips": (round_.round_trip_0, round_.round_trip_1),
                "hinted": round_.hinted,
            }
            for round_ in match.rounds.all()
        ],
    }


def as_row(match: Match, user_id: int | None) -> Iterable[object]:
    """A line under `CSV_HEADINGS`, from the player's side."""
    side, rounds = side_of(match, user_id), match.rounds.all()
    opponent, options = match.english_names[other(side.seat)], match.options
    return [
        *(match.started_at, match.ended_at, match.series_id, match.number),
        *(opponent, match.bot_level, side.outcome, match.ending, *side.score),
        round(sum(round_.duration_ms for round_ in rounds) / 1000, 1),
        sum(round_.flips for round_ in rounds),
        *(sum(r.races_won[seat] for r in rounds) for seat in (side.seat, other(side.seat))),
        *(options.rules.rounds, options.rules.same_rank, options.rules.jokers),
        options.handicap if side.seat else -options.handicap,
        match.series.is_arranged,
        sum(round_.hinted[side.seat] for round_ in rounds),
    ]
