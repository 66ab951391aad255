"""Every change of phase. docs/developing/architecture.md has the diagram.

Each function acts at `table.clock`.
A round ends only in `end_round`, a match only in `end_match`, and each leaves its record.
"""

from random import Random

from msgspec.structs import replace

from games.rules import round as rules
from games.rules.log import LOG_FORMAT, RoundLog
from games.rules.pairs import put
from games.rules.score import is_over, leader
from games.table import time_trial
from games.table.results import (
    ClosedBy,
    CloseReason,
    Ending,
    MatchEnded,
    MatchResult,
    MatchStarted,
    Record,
    RoundEnded,
    RoundResult,
    TableClosed,
    WonBy,
)
from games.table.state import COVERED, IN_MATCH, Deal, Phase, Table
from games.table.terms import Terms

HURRIED_COUNTDOWN_MS = 2_000
"""When both have said that they are ready. It is still long enough to read a hand."""


def start_match(table: Table, number: int, rng: Random, new_terms: Terms | None = None) -> Table:
    if new_terms:
        level = new_terms.level or table.seats[1].bot
        table = replace(table.with_seat(1, bot=level), options=new_terms.options)
    table = replace(table, match=number, rounds=(), result=None)
    table = _record(table, MatchStarted(*_moment(table), number, new_terms))
    return deal_round(table.with_seats(rematch=False, proposal=None, away_ms=0), rng)


def deal_round(table: Table, rng: Random, *, hurried: bool = False) -> Table:
    ruleset, shares = table.options.rules, time_trial.shares(table)
    deck = time_trial.seeded_deck(table) or tuple(rng.sample(ruleset.deck, len(ruleset.deck)))
    deal = Deal(
        cards=rules.deal(deck, shares, ruleset),
        log=RoundLog(LOG_FORMAT, deck, shares, rules=ruleset),
        origin=table.clock,
        stopped_at=table.clock,
    )
    table = replace(table, deal=deal, round=len(table.rounds) + 1, active_at=table.clock)
    table = table.with_seats(reaction=None, ready_next=False, held_ms=0, hinted=False)
    if table.both_can_play:
        return count_down(table, hurried=hurried)
    return replace(table, phase=Phase.PAUSED, until=None)


def count_down(table: Table, *, hurried: bool = False) -> Table:
    ms = min(table.pace.countdown, HURRIED_COUNTDOWN_MS) if hurried else table.pace.countdown
    if table.deal and (resume := table.deal.resume):
        ms = min(ms, resume.countdown) if table.clock <= resume.by else ms
        table = replace(table, deal=replace(table.deal, resume=None))
    return replace(table, phase=Phase.COUNTDOWN, until=table.clock + ms)


def start_play(table: Table, deal: Deal) -> Table:
    stood_still = table.clock - deal.stopped_at - time_trial.pause_cost(table, deal)
    deal = replace(deal, origin=deal.origin + stood_still)
    for index, seat in enumerate(table.seats):
        table = table.with_seat(index, hinted=True) if seat.hints else table
    return replace(time_trial.resumed(table), phase=Phase.PLAYING, until=None, deal=deal)


def pause(table: Table, since: int) -> Table:
    if table.phase is Phase.PLAYING and table.deal:
        table = replace(table, deal=replace(table.deal, stopped_at=since))
    elif table.phase is not Phase.COUNTDOWN:
        return table
    return replace(table, phase=Phase.PAUSED, until=None)


def end_round(table: Table, deal: Deal, winner: int, how: WonBy) -> Table:
    ms = time_trial.final_ms(table, deal)
    result = RoundResult(winner, how, deal.cards.left, ms, _closest(deal))
    table = _record_round(replace(table, deal=deal, rounds=(*table.rounds, result)), deal)
    if is_over(table.score, table.options):
        return end_match(table, leader(table.score), Ending.PLAYED)
    return replace(table, phase=Phase.BETWEEN, until=table.clock + table.pace.intermission)


def amend_round(table: Table, deal: Deal) -> Table:
    """Record the last round again: the losing tap in a race for its final card arrives later."""
    result = replace(table.rounds[-1], closest_ms=_closest(deal))
    return _record_round(replace(table, deal=deal, rounds=(*table.rounds[:-1], result)), deal)


def end_match(table: Table, winner: int | None, how: Ending) -> Table:
    result = MatchResult(winner, how)
    if time_trial.is_given_up(table, winner):
        table = pause(table, table.clock)  # Stops its clock and covers its cards.
    table = replace(
        table.with_seats(holding=False, ready_next=False),
        phase=Phase.OVER,
        until=None,
        result=result,
        series=table.series
        if winner is None
        else put(table.series, winner, table.series[winner] + 1),
        deal=table.deal and replace(table.deal, face_down=table.phase in COVERED),
    )
    faulted = time_trial.was_faulted(table)
    return _record(table, MatchEnded(*_moment(table), table.match, result, faulted))


def close(table: Table, winner: int | None = None, by: ClosedBy = ClosedBy.IDLE) -> Table:
    is_no_show = table.close_reason is CloseReason.NO_SHOW and winner is not None
    if table.phase in IN_MATCH or (table.phase is Phase.WAITING and is_no_show):
        table = end_match(table, winner, Ending.ABANDONED if winner is None else Ending.FORFEITED)
    table = replace(table, phase=Phase.CLOSED, closed_by=by).with_seats(rematch=False)
    return _record(table, TableClosed(*_moment(table), by))


def _closest(deal: Deal) -> int | None:
    return min((abs(race.margin) for race in deal.log.races), default=None)


def _record_round(table: Table, deal: Deal) -> Table:
    record = RoundEnded(
        *_moment(table),
        match=table.match,
        number=len(table.rounds),
        result=table.rounds[-1],
        flips=deal.cards.flips,
        round_trips=(table.seats[0].round_trip, table.seats[1].round_trip),
        log=deal.log,
        held_ms=(table.seats[0].held_ms, table.seats[1].held_ms),
        hinted=(table.seats[0].hinted, table.seats[1].hinted),
    )
    return _record(table, record)


def _moment(table: Table) -> tuple[int, int]:
    return table.version, table.opened_at + table.clock


def _record(table: Table, record: Record) -> Table:
    return replace(table, unsaved=(*table.unsaved, record))
