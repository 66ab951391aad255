"""Between the live table and SQL: writing its records, and rebuilding it from them."""

import logging
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import assert_never

import msgspec
from django.conf import settings
from django.db import DataError, Error, IntegrityError, transaction
from django.db.models import F
from msgspec.structs import replace

from games import events
from games.history import stored_totals
from games.models import Match, RefusedRecord, Round, Series
from games.models.matches import TERM_FIELDS
from games.models.options import as_fields
from games.names import TWIN
from games.results import ratings
from games.rules.score import tally
from games.series import time_trials
from games.table.reflexes import Reflexes
from games.table.results import (
    ClosedBy,
    CloseReason,
    Ending,
    MatchEnded,
    MatchResult,
    MatchStarted,
    Record,
    RoundEnded,
    TableClosed,
)
from games.table.state import Level, Pace, Phase, Seat, Table, fresh_version, seat_for, twin_seat
from games.table.terms import Terms

logger = logging.getLogger(__name__)

_record_decoder: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class ContradictionError(Exception):
    """The table played a round twice, because the store forgot the first time. The first stands."""


@transaction.atomic
def save(table_id: str, records: Iterable[Record]) -> None:
    """Write `records` in order. Writing any of them again changes nothing."""
    # The lock makes two processes that found the same unsaved records take turns.
    locked = Series.objects.select_for_update().filter(pk=table_id)
    if not (found := list(locked.values_list("solo", "closed_at"))):
        return
    [(is_solo, closed_at)] = found
    if closed_at:
        stored_totals.mark_changed(Series.objects.filter(pk=table_id))
    for record in records:
        if is_solo:
            time_trials.keeper.save(table_id, record)
        match record:
            case MatchStarted() | RoundEnded() | MatchEnded() if is_solo:
                pass
            case MatchStarted():
                _match(table_id, record)
            case RoundEnded():
                _save_round(_match(table_id, record), record)
            case MatchEnded():
                _end_match(_match(table_id, record), record)
            case TableClosed():
                still_open = Series.objects.open().filter(pk=table_id)
                still_open.update(closed_at=time_of(record), closed_by=record.by or "")
            case _:
                assert_never(record)


def save_or_set_aside(table_id: str, records: Sequence[Record]) -> None:
    """Like `save`, but a record that could never be written is kept apart, and the rest go on."""
    try:
        save(table_id, records)
    except Exception as error:
        if not would_recur(error):
            raise
        if len(records) > 1:
            for record in records:
                save_or_set_aside(table_id, [record])
            return
        logger.exception("A record of table %s was refused, and waits in the admin.", table_id)
        RefusedRecord.objects.get_or_create(
            series_id=table_id,
            record=msgspec.json.encode(records[0]).decode(),
            defaults={"error": f"{type(error).__name__}: {error}"},
        )


def try_again(refused: RefusedRecord) -> bool:
    """Save a record that was set aside. False if it is still refused."""
    try:
        with transaction.atomic():
            save(str(refused.series_id), [_record_decoder.decode(refused.record)])
            refused.delete()
    except Exception as error:
        if would_recur(error) or isinstance(error, ContradictionError):
            return False
        raise
    return True


def rebuild(table_id: str, now: int) -> Table | None:
    """The table as SQL knows it, with nobody seated and no cards dealt. New ones start so too."""
    series = Series.objects.filter(pk=table_id).first()
    if series is None:
        return None
    opened_at = min(round(series.created_at.timestamp() * 1000), now)
    table = Table(
        opened_at=opened_at,
        seats=(seat_for(None), _second_seat(series)),
        options=series.options,
        pace=_pace(series),
        version=fresh_version(now - opened_at),
        clock=now - opened_at,
        active_at=now - opened_at,
        one_match=series.one_match,
        absence_forfeits=series.absence_forfeits,
    )
    if series.solo:
        table = time_trials.keeper.restore(series, table.with_seat(1, empty=True, ready=True))
    elif matches := list(series.matches.order_by("number")):
        table = _resume(table, matches)
    if series.closed_at:
        closed_by = ClosedBy(series.closed_by) if series.closed_by else None
        reason = CloseReason(series.close_reason) if series.close_reason else None
        return replace(table, phase=Phase.CLOSED, closed_by=closed_by, close_reason=reason)
    return table


def is_behind(table_id: str, table: Table) -> bool:
    """Whether SQL lacks a result that it once took, as when an older file was put in its place."""
    waiting = [each for each in table.unsaved if getattr(each, "match", None) == table.match]
    if table.solo or any(isinstance(each, MatchStarted) for each in waiting):
        return False
    rounds = len(table.rounds) - len({r.number for r in waiting if isinstance(r, RoundEnded)})
    has_ended = table.result and not any(isinstance(each, MatchEnded) for each in waiting)
    if not (rounds or has_ended or table.match > 1):
        return False
    match = Match.objects.filter(series_id=table_id, number=table.match).first()
    if match and sum(match.score) >= rounds and (match.ending or not has_ended):
        return False
    return not RefusedRecord.objects.filter(series_id=table_id).exists()


def open_table_ids() -> list[str]:
    return [str(pk) for pk in Series.objects.open().values_list("pk", flat=True)]


def open_table_ids_after(table_id: str, limit: int) -> list[str]:
    """The next in the order of their ids, going round to the first after the last."""
    ids = Series.objects.open().order_by("pk").values_list("pk", flat=True)
    found = list(ids.filter(pk__gt=table_id)[:limit])
    if len(found) < limit:
        found += ids.filter(pk__lte=table_id)[: limit - len(found)]
    return [str(pk) for pk in found]


def would_recur(error: Exception) -> bool:
    """A broken constraint or a bug, and not an outage."""
    refused = isinstance(error, IntegrityError | DataError)
    return refused or not isinstance(error, Error | ContradictionError)


def _second_seat(series: Series) -> Seat:
    if series.bot_level == TWIN:
        return twin_seat(msgspec.convert(series.reflexes, Reflexes))
    return seat_for(Level(series.bot_level) if series.bot_level else None)


def _resume(table: Table, matches: list[Match]) -> Table:
    last = matches[-1]
    rounds = tuple(round_.result for round_ in last.rounds.defer("log"))
    return replace(
        table.with_seats(ready=True),
        phase=Phase.OVER if last.ending else Phase.PAUSED,
        match=last.number,
        round=max(len(rounds), 1) if last.ending else len(rounds) + 1,
        series=tally(match.winner for match in matches if not match.voided_at),
        rounds=rounds,
        result=MatchResult(last.winner, Ending(last.ending)) if last.ending else None,
    )


def _pace(series: Series) -> Pace:
    pace = Pace(
        countdown=settings.SPEED_COUNTDOWN_MS,
        intermission=settings.SPEED_INTERMISSION_MS,
        away=settings.SPEED_AWAY_MS,
        stall=settings.SPEED_STALL_MS,
        idle=settings.SPEED_IDLE_MS,
    )
    if series.absence_forfeits:
        limit = settings.SPEED_NO_SHOW_MS
        return replace(pace, away=min(pace.away, limit), idle=limit)
    return pace


def _match(table_id: str, record: MatchStarted | RoundEnded | MatchEnded) -> Match:
    matches = Match.objects.filter(series_id=table_id)
    if found := matches.filter(number=record.match):
        return found[0]
    # An earlier match is still open only after a restore, or if its end was set aside.
    for earlier in matches.filter(ended_at=None):
        abandoned = MatchResult(None, Ending.ABANDONED)
        _end_match(earlier, MatchEnded(record.version, record.at, earlier.number, abandoned))
    if isinstance(record, MatchStarted) and record.new_terms:
        _change_terms(table_id, record.new_terms)
    return matches.create(series_id=table_id, number=record.match, started_at=time_of(record))


def _change_terms(table_id: str, terms: Terms) -> None:
    """The matches so far keep those that they were played on."""
    series = Series.objects.filter(pk=table_id)
    kept = {f"own_{field}": value for field, value in series.values(*TERM_FIELDS).get().items()}
    Match.objects.filter(series_id=table_id, own_best_of=None).update(**kept)
    series.update(**as_fields(terms.options), bot_level=terms.level or F("bot_level"))


def round_row(match: Match, record: RoundEnded) -> Round:
    """The row for a finished round, not yet saved."""
    result, races = record.result, record.log.races
    row = Round(
        match=match,
        number=record.number,
        ended_at=time_of(record),
        winner=result.winner,
        won_by=result.how,
        duration_ms=result.ms,
        flips=record.flips,
        left_0=result.left[0],
        left_1=result.left[1],
        races=len(races),
        races_won_0=sum(race.seat == 1 for race in races),
        misordered=sum(race.margin < 0 for race in races),
        held_0=record.held_ms[0],
        held_1=record.held_ms[1],
        closest_ms=result.closest_ms,
        round_trip_0=record.round_trips[0],
        round_trip_1=record.round_trips[1],
        hinted_0=record.hinted[0],
        hinted_1=record.hinted[1],
        log=msgspec.to_builtins(record.log),
    )
    row.time_reactions(record.log)
    return row


def _save_round(match: Match, record: RoundEnded) -> None:
    row, rounds = round_row(match, record), Round.objects.filter(match_id=match.pk).order_by()
    winners = dict(rounds.values_list("number", "winner"))
    if row.number not in winners:
        row.save()
        match.score_0, match.score_1 = tally([*winners.values(), row.winner])
        match.save(update_fields=["score_0", "score_1"])
        return
    saved = rounds.get(number=row.number)
    if (saved.winner, saved.duration_ms) != (row.winner, row.duration_ms):
        raise ContradictionError(f"round {record.number} is already on record with another result")
    if row.races > saved.races:
        row.pk = saved.pk
        row.save(update_fields=["races", "races_won_0", "misordered", "closest_ms", "log"])


def _end_match(match: Match, record: MatchEnded) -> None:
    if not match.ending:
        match.ended_at = time_of(record)
        match.ending = record.result.how
        match.winner = record.result.winner
        match.save(update_fields=["ended_at", "ending", "winner"])
        ratings.rate(match)
        events.match_ended(match)


def time_of(record: Record) -> datetime:
    return datetime.fromtimestamp(record.at / 1000, UTC)
