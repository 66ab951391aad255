"""A live table from SQL, for when the store has none, or one that SQL has fallen behind."""

import msgspec
from django.conf import settings
from msgspec.structs import replace

from games.models import Match, RefusedRecord, Series
from games.names import TWIN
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
    RoundEnded,
    TableClosed,
)
from games.table.state import Pace, Phase, Seat, Table, fresh_version, seat_for, twin_seat
from games.table.terms import Level


def rebuild(table_id: str, now: int) -> Table | None:
    """The table from SQL, with nobody seated and no cards dealt. New tables start this way."""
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
        table = time_trials.handler.restore(series, table.with_seat(1, empty=True, ready=True))
    elif matches := list(series.matches.order_by("number")):
        table = _resume(table, matches)
    if series.closed_at:
        closed_by = ClosedBy(series.closed_by) if series.closed_by else None
        reason = CloseReason(series.close_reason) if series.close_reason else None
        return replace(table, phase=Phase.CLOSED, closed_by=closed_by, close_reason=reason)
    return table


def is_behind(table_id: str, table: Table) -> bool:
    """Whether SQL has lost a result that was saved, as when an older file is put in its place."""
    of_matches = (each for each in table.unsaved if not isinstance(each, TableClosed))
    waiting = [each for each in of_matches if each.match == table.match]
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
