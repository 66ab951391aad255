"""The table as a pure machine: `step` applies one command, `next_deadline` says when to `Tick`.

What always holds:

- A step that changes nothing returns the same object. Any other raises `version`.
- `clock` never runs backwards.
- Cards move only in `playing`, and `playing` needs both seats here and neither holding.
- Whatever SQL must learn stays in `unsaved` until `Saved` says that it has.
- There are no timers: the countdown, the next deal, a bot's move and the idle limit are all
  read from the state, so any process can carry on from it.
"""

from random import Random
from typing import assert_never

from msgspec.structs import replace

from games.rules.pairs import BOTH, other
from games.table import bot, forfeits, handover, moves, phases, presence, time_trial
from games.table import commands as c
from games.table.claims import absent_seat, open_claim
from games.table.moves import Outcome
from games.table.results import ClosedBy, Ending, WonBy
from games.table.state import IN_MATCH, Hiccup, Phase, Reaction, Table
from games.table.terms import Terms
from games.table.view import view

REACTION_GAP_MS = 1_000
CLOCK_TOLERANCE_MS = 200
"""Processes agree on the time far better than this."""
UNATTENDED_MS = 30_000
"""A deadline missed by this much shows that no server was running."""


def step(table: Table, command: c.Command, now: int, rng: Random) -> Outcome:
    advanced = _advance_clock(table, now, count_absence=not isinstance(command, c.Lost))
    changed, refused = _apply(advanced, command, table.clock, rng)
    if changed is advanced:
        return Outcome(table, refused)
    return Outcome(_update_bots(_start_if_ready(changed, rng), rng), refused)


def next_deadline(table: Table) -> int | None:
    if table.phase is Phase.CLOSED:
        return None
    idle = forfeits.KEPT_WAITING_MS if forfeits.is_kept_waiting(table) else table.pace.idle
    deadline = table.active_at + idle if table.until is None else table.until
    for seat in table.seats:
        if seat.mind.plan:
            deadline = min(deadline, seat.mind.plan.stamp + table.window)
    claim = forfeits.running_claim(table)
    return min(deadline, claim.at) if claim else deadline


def follow_clock(table: Table, wall_ms: int) -> Table:
    """If the wall clock was set back, move the table's origin with it, so that time goes on."""
    if wall_ms - table.opened_at >= table.clock - CLOCK_TOLERANCE_MS:
        return table
    return replace(table, opened_at=wall_ms - table.clock, version=table.version + 1)


def _advance_clock(table: Table, now: int, *, count_absence: bool) -> Table:
    now = max(now, table.clock)
    if count_absence and (absent := absent_seat(table)) is not None:
        table = presence.count_absence(table, absent, now - table.clock)
    return replace(table, version=table.version + 1, clock=now)


def _apply(table: Table, command: c.Command, last_change: int, rng: Random) -> Outcome:
    if isinstance(command, c.Play):
        return moves.play(table, command)
    if isinstance(command, c.Saved):
        return Outcome(_clear_saved(table, command.version))
    if table.phase is Phase.CLOSED:
        return Outcome(table)
    match command:
        case c.Flip():
            changed = moves.flip(table, command, rng)
        case c.Tick():
            changed = _tick(table, rng)
        case c.Join(seat, connection, lease, blocked):
            changed = _note_block(presence.join(table, seat, connection, lease), seat, blocked)
        case c.Leave(seat, connection):
            changed = presence.leave(table, seat, connection)
        case c.HandOver():
            changed = handover.hand_over(table, command, last_change)
        case c.Lost(leases):
            changed = presence.lose(table, leases, last_change)
        case c.Excuse(stalling_too):
            changed = presence.excuse(table, stalling_too=stalling_too)
        case c.Hold(seat):
            changed = presence.hold(table, seat)
        case c.CarryOn(seat):
            changed = presence.carry_on(table, seat)
        case c.Measured(seat, round_trip, allowance):
            changed = table.with_seat(seat, round_trip=round_trip, allowance=allowance)
        case c.Held(seat, ms, granted):
            changed = _note_hold(table, seat, ms, granted)
        case c.Blocked(seat, blocked):
            changed = _note_block(table, seat, blocked)
        case c.Watched(seat, watchers):
            known = table.seats[seat].watchers == watchers
            changed = table if known else table.with_seat(seat, watchers=watchers)
        case c.Hints(seat, on):
            changed = _note_hints(table, seat, on)
        case c.Ready(seat):
            changed = table if table.seats[seat].ready else table.with_seat(seat, ready=True)
        case c.Rematch(seat, terms):
            changed = _offer_rematch(table, seat, terms)
        case c.SignUp(seat):
            changed = presence.sign_up(table, seat)
        case c.Resend():
            changed = replace(table)
        case c.React():
            changed = _react(table, command)
        case c.Claim(seat):
            changed = _claim(table, seat)
        case c.Resign(seat):
            changed = _resign(table, seat)
        case c.KeepWaiting(on):
            changed = forfeits.keep_waiting(table, on)
        case c.Close(forfeited_by, by, reason):
            winner = None if forfeited_by is None else other(forfeited_by)
            changed = phases.close(replace(table, close_reason=reason), winner, by)
        case _:
            assert_never(command)
    return Outcome(changed)


def _start_if_ready(table: Table, rng: Random) -> Table:
    """Start whatever was waiting for both seats."""
    if table.phase is Phase.BETWEEN:
        return _deal_early(table, rng)
    if table.phase is Phase.PLAYING or not table.both_can_play:
        return table
    if table.phase is Phase.WAITING and all(seat.ready for seat in table.seats):
        return phases.start_match(table, table.match, rng)
    if table.phase is Phase.OVER and all(seat.rematch for seat in table.seats):
        first, second = (seat.proposal for seat in table.seats)
        return phases.start_match(table, table.match + 1, rng, first) if first == second else table
    if table.phase is Phase.PAUSED:
        return phases.count_down(table) if table.deal else phases.deal_round(table, rng)
    return table


def _deal_early(table: Table, rng: Random) -> Table:
    """Deal if both are ready, or if the last hold has ended: a hold replaces the intermission."""
    both_ready = all(seat.bot or seat.ready_next for seat in table.seats)
    hold_ended = table.until is None and not any(seat.holding for seat in table.seats)
    return phases.deal_round(table, rng, hurried=both_ready) if both_ready or hold_ended else table


def _update_bots(table: Table, rng: Random) -> Table:
    for index in BOTH:
        seat = table.seats[index]
        if seat.bot:
            table = table.with_seat(
                index, mind=bot.think(seat.reflexes or seat.bot, seat.mind, view(table, index), rng)
            )
    return table


def _tick(table: Table, rng: Random) -> Table:
    deadline = next_deadline(table)
    if deadline is None or deadline > table.clock:
        return table
    for index, seat in enumerate(table.seats):
        if (plan := seat.mind.plan) and plan.stamp + table.window == deadline:
            table = table.with_seat(index, mind=replace(seat.mind, plan=None))
            return _apply(table, plan.command, table.clock, rng).table
    if (claim := forfeits.running_claim(table)) and claim.at <= table.clock:
        return forfeits.award(replace(table, active_at=table.clock), claim)
    if table.phase is Phase.COUNTDOWN and table.deal:
        return phases.start_play(table, table.deal)
    if table.phase is Phase.BETWEEN and table.until is not None:
        return phases.deal_round(table, rng)
    if table.clock - deadline > UNATTENDED_MS:
        return replace(time_trial.note_fault(table), active_at=table.clock)
    if table.absence_forfeits:
        return forfeits.give_up(replace(table, active_at=table.clock))
    return phases.close(table, by=ClosedBy.IDLE)


def _note_hold(table: Table, index: int, ms: int, granted: int) -> Table:
    seat = table.seats[index]
    # A shorter hold must not replace a longer one, or extend how long that is shown.
    hiccup = Hiccup(ms, table.clock) if ms >= seat.recent_hold(table.clock) else seat.hiccup
    return table.with_seat(index, held_ms=seat.held_ms + granted, hiccup=hiccup)


def _note_hints(table: Table, index: int, on: bool) -> Table:
    seat = table.seats[index]
    hinted = seat.hinted or (on and table.phase is Phase.PLAYING)
    return table if seat.hints == on else table.with_seat(index, hints=on, hinted=hinted)


def _note_block(table: Table, seat: int, blocked: bool) -> Table:
    if table.seats[seat].blocked == blocked:
        return table
    table = table.with_seat(seat, blocked=blocked)
    return table.with_seats(rematch=False) if blocked else table


def _offer_rematch(table: Table, seat: int, terms: Terms | None) -> Table:
    asker, proposal = table.seats[seat], terms and _as_proposal(table, terms)
    if table.phase is not Phase.OVER or table.one_match or asker.blocked or not asker.here:
        return table
    if asker.rematch and asker.proposal == proposal:
        return table
    return replace(table.with_seat(seat, rematch=True, proposal=proposal), active_at=table.clock)


def _as_proposal(table: Table, terms: Terms) -> Terms | None:
    """Normalised, so that equivalent terms are equal. They cannot swap a person and a bot."""
    bot_level = table.seats[1].level
    proposal = Terms.of(terms.options, bot_level and (terms.level or bot_level))
    return None if proposal == table.terms else proposal


def _react(table: Table, command: c.React) -> Table:
    last = table.seats[command.seat].reaction
    too_soon = last is not None and table.clock - last.at < REACTION_GAP_MS
    if table.phase not in (Phase.BETWEEN, Phase.OVER) or too_soon:
        return table
    return table.with_seat(command.seat, reaction=Reaction(command.emote, table.clock))


def _claim(table: Table, seat: int) -> Table:
    claim = open_claim(table)
    if claim is None or claim.seat != seat or claim.at > table.clock:
        return table
    table = replace(table, active_at=table.clock)
    if claim.prize == "round" and table.deal:
        return phases.end_round(table, table.deal, seat, WonBy.CLAIM)
    return phases.end_match(table, seat, Ending.CLAIMED)


def _resign(table: Table, seat: int) -> Table:
    if table.phase is Phase.WAITING and table.absence_forfeits:
        return phases.end_match(table, other(seat), Ending.FORFEITED)
    if table.phase is Phase.WAITING:
        return phases.close(table, by=ClosedBy.PLAYER)
    if table.phase not in IN_MATCH:
        return table
    return phases.end_match(replace(table, active_at=table.clock), other(seat), Ending.RESIGNED)


def _clear_saved(table: Table, version: int) -> Table:
    unsaved = tuple(record for record in table.unsaved if record.version > version)
    return table if unsaved == table.unsaved else replace(table, unsaved=unsaved)
