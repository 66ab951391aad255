"""Writing a live table's records to SQL."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, TypeAlias, assert_never
from uuid import UUID

import msgspec
from django.db import DataError, Error, IntegrityError, transaction
from django.db.models import F, Q

from games import events
from games.history import stored_totals
from games.models import Match, RefusedRecord, Round, Series
from games.models.matches import TERM_FIELDS
from games.models.options import as_fields
from games.results import ratings
from games.rules.score import tally
from games.series import time_trials
from games.table.results import (
    Ending,
    MatchEnded,
    MatchResult,
    MatchStarted,
    Record,
    RoundEnded,
    TableClosed,
)
from games.table.terms import Terms

logger = logging.getLogger(__name__)

Batch: TypeAlias = Sequence[tuple[str, Sequence[Record]]]
"""Tables' ids, each with its unsaved records."""

_record_decoder: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class ContradictionError(Exception):
    """The table played a round twice, because the store forgot the first time. The first stands."""


@transaction.atomic
def save_all(batch: Batch) -> None:
    """Write each table's records in order. Writing any of them again changes nothing."""
    writer = _Writer(batch)
    for table_id, records in batch:
        writer.write(table_id, records)
    writer.flush()


def save(table_id: str | UUID, records: Sequence[Record]) -> None:
    save_all([(str(table_id), records)])


def save_or_set_aside(batch: Batch) -> list[ContradictionError | None]:
    """Like `save_all`, but one bad record holds up no other. Gives each table's contradiction.

    A record that could never be written is kept apart for the admin.
    """
    try:
        save_all(batch)
    except Exception as error:
        if _is_outage(error):
            raise
        if len(batch) > 1:
            return [found for table in batch for found in save_or_set_aside([table])]
        if isinstance(error, ContradictionError):
            return [error]
        [(table_id, records)] = batch
        if len(records) > 1:
            errors = (save_or_set_aside([(table_id, [record])])[0] for record in records)
            return [next(filter(None, errors), None)]
        logger.exception("A record of table %s was refused, and waits in the admin.", table_id)
        RefusedRecord.objects.get_or_create(
            series_id=table_id,
            record=msgspec.json.encode(records[0]).decode(),
            defaults={"error": f"{type(error).__name__}: {error}"},
        )
    return [None] * len(batch)


def try_again(refused: RefusedRecord) -> bool:
    """Save a record that was set aside. False if it is still refused."""
    try:
        with transaction.atomic():
            save(refused.series_id, [_record_decoder.decode(refused.record)])
            refused.delete()
    except Exception as error:
        if _is_outage(error):
            raise
        return False
    return True


class _Writer:
    """One transaction's writes. Records change rows in memory, which `flush` writes together."""

    def __init__(self, batch: Batch) -> None:
        # Two processes may have found the same records. In order, so that they cannot deadlock.
        locked = Series.objects.select_for_update().order_by("pk")
        self._tables = {str(row.pk): row for row in locked.filter(pk__in=dict(batch))}
        self._matches: dict[UUID, dict[int, Match]] = defaultdict(dict)
        """By series and number: those in play, and any other once a record names it."""
        self._winners: dict[tuple[UUID, int], dict[int, int]] = defaultdict(dict)
        """Of each match's rounds, by number."""
        self._changed: dict[tuple[UUID, int], Match] = {}
        self._new_rounds: list[Round] = []
        self._ended: list[Match] = []
        self._starting = {
            (table_id, record.match)
            for table_id, records in batch
            for record in records
            if isinstance(record, MatchStarted)
        }
        wanted = Q(series__in=self._tables, ended_at=None)
        if self._starting:
            table_ids, numbers = zip(*self._starting, strict=True)
            wanted |= Q(series__in=table_ids, number__in=numbers)
        self._load_matches(wanted)

    def write(self, table_id: str, records: Sequence[Record]) -> None:
        if (series := self._tables.get(table_id)) is None:
            return
        if series.closed_at:
            stored_totals.mark_changed(series)
        for record in records:
            if series.solo:
                time_trials.handler.save(table_id, record)
            match record:
                case MatchStarted() | RoundEnded() | MatchEnded() if series.solo:
                    pass
                case MatchStarted():
                    self._match(series, record)
                case RoundEnded():
                    self._add_round(self._match(series, record), record)
                case MatchEnded():
                    self._end_match(self._match(series, record), record.result, time_of(record))
                case TableClosed():
                    still_open = Series.objects.open().filter(pk=table_id)
                    still_open.update(closed_at=time_of(record), closed_by=record.by or "")
                case _:
                    assert_never(record)

    def flush(self) -> None:
        # Those that exist go first, so a table's match has ended before its next one starts.
        Match.objects.bulk_create(
            self._changed.values(),
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["score_0", "score_1", "ended_at", "ending", "winner"],
        )
        Round.objects.bulk_create(self._new_rounds)
        ratings.rate(*self._ended)
        events.match_ended(*self._ended)
        self._changed, self._new_rounds, self._ended = {}, [], []

    def _load_matches(self, wanted: Q) -> None:
        # A row for each round, which saves a second query.
        joined = {"round": F("rounds__number"), "round_winner": F("rounds__winner")}
        rows: Any = Match.objects.filter(wanted).annotate(**joined)
        for row in rows:
            match = self._matches[row.series_id].setdefault(row.number, row)
            match.series = self._tables[str(row.series_id)]
            if row.round:
                self._winners[_key(match)][row.round] = row.round_winner

    def _match(self, series: Series, record: MatchStarted | RoundEnded | MatchEnded) -> Match:
        known = self._matches[series.pk]
        if record.match not in known and (str(series.pk), record.match) not in self._starting:
            self._load_matches(Q(series=series, number=record.match))
        if record.match not in known:
            # An earlier match is still open only after a restore, or if its end was set aside.
            for earlier in known.values():
                self._end_match(earlier, MatchResult(None, Ending.ABANDONED), time_of(record))
            if isinstance(record, MatchStarted) and record.new_terms:
                self.flush()  # Earlier matches are rated on the old terms.
                _change_terms(series, record.new_terms)
            started = Match(series=series, number=record.match, started_at=time_of(record))
            known[record.match] = self._changed[_key(started)] = started
        return known[record.match]

    def _add_round(self, match: Match, record: RoundEnded) -> None:
        row, winners = round_row(match, record), self._winners[_key(match)]
        if row.number in winners:
            self.flush()
            _update_round(row)
        else:
            winners[row.number] = row.winner
            match.score_0, match.score_1 = tally(winners.values())
            self._changed[_key(match)] = match
            self._new_rounds.append(row)

    def _end_match(self, match: Match, result: MatchResult, at: datetime) -> None:
        if not match.ending:
            match.ended_at, match.ending, match.winner = at, result.how, result.winner
            self._changed[_key(match)] = match
            self._ended.append(match)


def _key(match: Match) -> tuple[UUID, int]:
    """A match that has just started has no id yet."""
    return match.series_id, match.number


def _change_terms(series: Series, terms: Terms) -> None:
    """The matches so far keep those that they were played on."""
    kept = {f"own_{field}": getattr(series, field) for field in TERM_FIELDS}
    series.matches.filter(own_best_of=None).update(**kept)
    changes = as_fields(terms.options) | {"bot_level": terms.level or series.bot_level}
    for field, value in changes.items():
        setattr(series, field, value)
    series.save(update_fields=changes)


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


def _update_round(row: Round) -> None:
    """A round that is recorded again may have gained a race that was settled after its end."""
    saved = Round.objects.defer("log").get(match=row.match, number=row.number)
    if (saved.winner, saved.duration_ms) != (row.winner, row.duration_ms):
        raise ContradictionError(f"round {row.number} is already on record with another result")
    if row.races > saved.races:
        row.pk = saved.pk
        row.save(update_fields=["races", "races_won_0", "misordered", "closest_ms", "log"])


def _is_outage(error: Exception) -> bool:
    """Not a broken constraint or a bug, which would happen again."""
    return isinstance(error, Error) and not isinstance(error, IntegrityError | DataError)


def time_of(record: Record) -> datetime:
    return datetime.fromtimestamp(record.at / 1000, UTC)
