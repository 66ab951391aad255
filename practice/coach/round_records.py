"""Writing and reading each player's round summaries."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from games.models import Match, Round
from games.models.matches import term
from games.rules.log import BrokenLogError
from games.rules.pairs import BOTH
from games.rules.reactions import Situation, Timing, timings
from games.rules.ruleset import Ruleset
from games.rules.screens import screens
from games.table.results import Ending, WonBy
from practice.coach.report import ROUNDS_READ
from practice.models import CatchUp, RoundSummary

logger = logging.getLogger(__name__)

MIN_CARDS_FOR_A_BEST = 10
"""The median of fewer is too often luck."""
OLD_BESTS_KEPT = 3
"""Of each kind, from different matches, so that voiding one leaves a next best."""

_SITUATIONS = {situation.value: situation for situation in Situation}
_NOT_VOID = RoundSummary.objects.filter(round__match__voided_at=None)


def match_ended(match: Match) -> None:
    if match.ending == Ending.ABANDONED:
        return
    players, rounds = (
        (match.series.player_0_id, match.series.player_1_id),
        match.rounds.defer("log"),
    )
    _save(
        (round_, seat, player)
        for round_ in rounds
        for seat, player in enumerate(players)
        if player and not round_.hinted[seat]
    )


def of(user_id: int) -> QuerySet[RoundSummary]:
    """Without voided matches. Call `catch_up` first."""
    return _NOT_VOID.filter(player=user_id)


def latest_timings(user_id: int) -> list[Timing]:
    """Oldest first."""
    catch_up(user_id)
    latest = dict(of(user_id).order_by("-ended_at").values_list("pk", "timings")[:ROUNDS_READ])
    if untimed := [pk for pk, cards in latest.items() if cards is None]:
        latest |= _time_cards(untimed)
    return [
        Timing(ms, rank, on, _SITUATIONS[situation])
        for cards in reversed(latest.values())
        for ms, rank, on, situation in cards or ()
    ]


def best_candidates(round_: Round, seat: int) -> dict[str, int | None]:
    """The figures that could be a personal best, by the summary's field."""
    if not round_.timed_as_shown:
        round_.time_reactions()  # Or a summary could keep a time that is about to be corrected.
    options = round_.match.options
    is_fair = not options.handicap and not round_.hinted[seat]
    went_out = round_.winner == seat and round_.won_by == WonBy.CARDS
    cards = options.shares[seat] - round_.result.left[seat]
    reaction = (round_.reaction_0, round_.reaction_1)[seat]
    return {
        "round_ms": round_.duration_ms if is_fair and went_out else None,
        "reaction_ms": reaction if is_fair and cards >= MIN_CARDS_FOR_A_BEST else None,
    }


def catch_up(user_id: int) -> None:
    """Backfill, once for each player: summarise the older rounds that a page could need."""
    if CatchUp.objects.filter(player=user_id).exists():
        return
    seats = {pk: seat for seat in BOTH for pk in _worth_summarising(user_id, seat)}
    done = RoundSummary.objects.filter(round__in=seats, player=user_id).values("round")
    rounds = Round.objects.filter(pk__in=seats).exclude(pk__in=done).select_related("match__series")
    _save((round_, seats[round_.pk], user_id) for round_ in rounds.defer("log"))
    CatchUp.objects.bulk_create([CatchUp(player_id=user_id)], ignore_conflicts=True)


def _worth_summarising(user_id: int, seat: int) -> Iterator[int]:
    """The latest rounds in this seat, and the best under each set of rules."""
    matches = Match.objects.counted().filter(**{f"series__player_{seat}": user_id})
    rounds = Round.objects.filter(match__in=matches, **{f"hinted_{seat}": False})
    yield from rounds.order_by("-ended_at").values_list("pk", flat=True)[:ROUNDS_READ]
    even = rounds.annotate(
        handicap=term("handicap", "match__"),
        same_rank=term("same_rank", "match__"),
        jokers=term("jokers", "match__"),
    ).filter(handicap=0)
    found = defaultdict(list)
    for pk, match, same_rank, jokers, ms, reaction, left in even.values_list(
        "pk", "match", "same_rank", "jokers", "duration_ms", f"reaction_{seat}", f"left_{seat}"
    ):
        if not left:
            found["round", same_rank, jokers].append((ms, pk, match))
        if reaction is not None and Ruleset(jokers=jokers).share - left >= MIN_CARDS_FOR_A_BEST:
            found["reaction", same_rank, jokers].append((reaction, pk, match))
    for candidates in found.values():
        kept: dict[int, int] = {}
        for _, pk, match in sorted(candidates):
            kept.setdefault(match, pk)
            if len(kept) == OLD_BESTS_KEPT:
                break
        yield from kept.values()


def _save(parts: Iterable[tuple[Round, int, int]]) -> None:
    """Each is a round, a seat and its player. Saving one again changes nothing."""
    rows = []
    for round_, seat, player in parts:
        options = round_.match.options
        rows.append(
            RoundSummary(
                player_id=player,
                round_id=round_.pk,
                seat=seat,
                ended_at=round_.ended_at,
                same_rank=options.rules.same_rank,
                jokers=options.rules.jokers,
                **best_candidates(round_, seat),
            )
        )
    RoundSummary.objects.bulk_create(rows, ignore_conflicts=True)


def _time_cards(summary_ids: list[int]) -> dict[int, list[Timing]]:
    """On demand, because it replays each round and most are never looked at."""
    summaries = RoundSummary.objects.filter(pk__in=summary_ids).select_related("round")
    for summary in summaries:
        summary.timings = _timings(summary.round, summary.seat)
    RoundSummary.objects.bulk_update(summaries, ["timings"])
    return {summary.pk: summary.timings or [] for summary in summaries}


def _timings(round_: Round, seat: int) -> list[Timing]:
    try:
        return timings(screens(round_.read_log(), seat))
    except BrokenLogError as error:
        logger.warning("The coach cannot read round %d: %s", round_.pk, error)
        return []
