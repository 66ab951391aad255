"""Advances a running tournament. Running it twice, or in two processes at once, is harmless.

All that it knows is in SQL and each run is one transaction, so any process can die at any moment.
"""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from games.models import Match
from games.rules.pairs import Pair
from games.table.results import CloseReason, Ending
from lobby import notifications
from rooms.formats import arena, knockout, round_robin
from rooms.models import Format, Member, Pairing, Phase, Room, Tournament
from rooms.models.rooms import IN_ROOM, LARGE_ROOM
from rooms.tournaments import faults, scoring, tables, waits
from rooms.tournaments.state import Outcome, State

RUN_EVERY = timedelta(seconds=3)
"""It polls, because a table that closes without a match sends no event."""
SOON = timedelta(seconds=0.3)
"""After opening tables, which have yet to be told whether to wait for the host."""
LATE = timedelta(seconds=3)
"""A run that is this overdue means that the site was down."""
DESERTED = timedelta(hours=2)


@transaction.atomic
def direct(room_id: int) -> State:
    state = State.locked(room_id)
    run(state)
    return state


def needs_scoring(match: Match) -> bool:
    """Makes no query. A walkover's table is created closed, and is scored as it is given."""
    return match.series.is_arranged and not match.series.closed_at


def match_ended(match: Match) -> None:
    pairings = Pairing.objects.filter(series=match.series_id, match=None)
    # Lock the room first, or the pairing could be called off after it is read here.
    rooms = Room.objects.select_for_update().filter(pk__in=pairings.values("tournament__room"))
    if not ((room := rooms.first()) and (pairing := pairings.select_related("tournament").first())):
        return
    if pairing.outcome == Outcome.SET_ASIDE and match.ending != Ending.ABANDONED:
        state = State(State.locked(room.pk).room, pairing.tournament)
        scoring.take_late_result(state, pairing, match)
        if state.phase == Phase.FINISHED:
            Tournament.objects.filter(pk=state.tournament.pk).update(winner_ids=state.winner_ids)
    if len(pairing.tournament.entrants) < LARGE_ROOM:
        direct(room.pk)
    else:
        run_soon(pairing.tournament)


def run_soon(tournament: Tournament) -> None:
    """Make it due now, so that the periodic job's next run includes it."""
    now = timezone.now()
    Tournament.objects.filter(pk=tournament.pk, due_at__gt=now).update(due_at=now)


def run(state: State) -> None:
    """Score what has ended, and open the tables that are due. The room must be locked."""
    tournament = state.tournament
    if state.phase != Phase.RUNNING:
        return
    woke_on_time = _woke_on_time(state)
    allow_for_outage(state)
    scoring.settle_finished(state)
    scoring.set_aside_voided(state)
    _sync_members(state)
    tournament.due_at = state.now + RUN_EVERY
    if tournament.paused_at:
        tables.call_off_undealt(state, CloseReason.PAUSED)
    is_over = not tournament.paused_at and _STEPS[tournament.format](state)
    is_idle = not state.open_pairings and (tournament.paused_at or not _is_anyone_here(state))
    is_deserted = is_idle and woke_on_time and _deserted_at(state) <= state.now
    if is_over or is_deserted:
        finish(state, is_early=not is_over)
        return
    if is_idle:
        _back_off(state)
    tournament.save()


def is_backed_off(state: State) -> bool:
    """Whether the director found nobody to pair, and has stopped polling."""
    due_at = state.tournament.due_at
    return bool(due_at and due_at > state.now + RUN_EVERY + LATE and not state.tournament.paused_at)


def finish(state: State, *, is_early: bool) -> None:
    """Matches that are still in play are called off."""
    scoring.settle_finished(state)
    for pairing in state.open_pairings:
        tables.call_off(state, pairing, CloseReason.ENDED)
    tournament = state.tournament
    tournament.finished_at, tournament.ended_early = state.now, is_early
    tournament.due_at = tournament.paused_at = tournament.waiting_since = None
    tournament.winner_ids = state.winner_ids
    tournament.save()
    tell_everyone(state)


def tell_everyone(state: State) -> None:
    notifications.tell(state.room.host_id, *(member.user_id for member in state.in_room))


def allow_for_outage(state: State) -> None:
    """Move the tournament's deadlines by the length of an outage, or of a clock change."""
    tournament, now = state.tournament, state.now
    last, due_at = tournament.directed_at or now, tournament.due_at or now
    lost = max(faults.last_at() - last, timedelta(0))
    was_set_back = last > now + LATE
    if was_set_back or last < due_at < now - LATE:
        # The outage's start is unknown, so all of a back-off counts as lost.
        lost = now - last if was_set_back else max(lost, now - min(due_at, last + RUN_EVERY))
    if tournament.waiting_since:
        tournament.waiting_since = max(tournament.waiting_since + lost, faults.last_at())
    if tournament.bell_at and not tournament.paused_at and tournament.time_left(last):
        tournament.bell_at += lost
    tournament.directed_at = now


def _sync_members(state: State) -> None:
    """Enter those who joined late, and free the opponents of those who have stopped."""
    members, entrants = state.members, state.tournament.entrants
    barred = state.room.members.filter(status__in=IN_ROOM).exclude(user__is_active=True)
    for pk in barred.values_list("pk", flat=True):
        members[pk].change(status=Member.Status.LEFT)
    if not state.is_knockout:
        entrants += sorted({member.pk for member in state.in_room} - {*entrants})
    for pairing in state.in_play:
        players = [members[pk] for pk in pairing.member_ids]
        if gone := [each for each in players if not each.is_in_room]:
            reason = CloseReason.REMOVED if gone[0].is_removed else CloseReason.LEFT
            if len(gone) == 1 and pairing.is_dealt:
                tables.forfeit(state, pairing, gone[0].pk, reason)
            else:
                tables.call_off(state, pairing, reason)
        elif pairing.is_dealt:
            pass
        elif any(each.is_on_break for each in players) and not state.is_knockout:
            tables.call_off(state, pairing, CloseReason.BREAK)
        elif frozenset(pairing.member_ids) in state.blocked:
            tables.call_off(state, pairing)


def _back_off(state: State) -> None:
    """Stop polling. Whatever a player does next runs the director."""
    tournament, due_at = state.tournament, _deserted_at(state)
    if due_at <= state.now + RUN_EVERY:
        due_at = state.now + DESERTED
    bell_at = None if tournament.paused_at else tournament.bell_at
    tournament.due_at = min(due_at, bell_at or due_at)


def _woke_on_time(state: State) -> bool:
    """Whether a back-off has ended on time. If the server slept, nobody could have been seen."""
    last, due_at = state.tournament.directed_at, state.tournament.due_at
    return bool(last and due_at and last + RUN_EVERY < due_at <= state.now <= due_at + LATE)


def _deserted_at(state: State) -> datetime:
    seen = (member.seen_at for member in state.members.values())
    return max(faults.last_at(), state.room.host_seen_at, *seen) + DESERTED


def _is_anyone_here(state: State) -> bool:
    """If nobody can play, nobody is kept waiting, so absences do not count."""
    return any(member.can_play(state.now) for member in state.members.values())


def _free(state: State) -> list[Member]:
    """The longest wait first."""
    entered = (state.members[pk] for pk in state.tournament.entrants)
    free = [
        each for each in entered if each.can_play(state.now) and each.pk not in state.pairing_of
    ]
    # Someone who has just missed a table may still count as present.
    return sorted((each for each in free if not each.missed), key=lambda each: each.free_since)


def _open(state: State, pairs: list[Pair[int]]) -> None:
    if pairs:
        tables.open_tables(state, pairs)
        state.tournament.due_at = state.now + SOON


def _play_round_robin(state: State) -> bool:
    tournament, free = state.tournament, [member.pk for member in _free(state)]
    _open(state, round_robin.pair(free, state.to_meet))
    if state.open_pairings or (any(state.to_meet.values()) and not _is_anyone_here(state)):
        tournament.waiting_since = None
        return False
    tournament.waiting_since = tournament.waiting_since or state.now
    if waits.does_round_robin_wait(state):
        tournament.waiting_since = max(
            tournament.waiting_since, state.now - waits.no_show_timeout() / 2
        )
    ends_at = waits.round_robin_ends_at(state) or state.now + RUN_EVERY
    if state.now < ends_at and waits.last_to_play(state):
        tournament.due_at = min(ends_at, state.now + RUN_EVERY)
        return False
    give_last_walkovers(state)
    return True


def give_last_walkovers(state: State) -> None:
    """End a round robin with walkovers, even for an absent player who kept nobody waiting."""
    awaited = waits.last_to_play(state)
    owed = [each.pk for each in state.in_room if not (each.missed or each in awaited)]
    tables.give_walkovers(state, round_robin.walkovers(state.to_meet, owed, state.results))


def _play_arena(state: State) -> bool:
    tournament = state.tournament
    assert tournament.bell_at
    if state.now >= tournament.bell_at:
        tables.call_off_undealt(state, CloseReason.TIME_UP)
        return not state.open_pairings
    tournament.due_at = min(tournament.bell_at, state.now + RUN_EVERY)
    if waits.is_host_there(state) and not waits.extra_time(state):
        _stop_waiting_in_arena(state)
    waited = {each.pk: (state.now - each.free_since).total_seconds() for each in _free(state)}
    if len(waited) >= 2:
        points = {line.player: line.points for line in state.standings}
        free = arena.waiting(waited, points, state.results)
        _open(state, arena.pair(free, state.pairing_of, state.blocked))
    return False


def _stop_waiting_in_arena(state: State) -> None:
    """Call off overdue tables, with no forfeit: in an arena nobody is owed a given match."""
    for wait in waits.current(state):
        if wait.is_overdue and state.now - faults.last_at() >= waits.no_show_timeout():
            for member in wait.members:
                scoring.note_absence(member, wait.pairing)
            if wait.opponent:
                wait.opponent.change(seen_at=state.now)
            tables.call_off(state, wait.pairing, CloseReason.NO_SHOW)


def _play_knockout(state: State) -> bool:
    while True:
        due = [pair for pair in knockout.due(state.bracket) if pair[0] not in state.pairing_of]
        if not (impossible := [pair for pair in due if not _can_meet(state, pair)]):
            break
        for pair in impossible:
            _settle_unplayed(state, pair)
    # Open a table even for an absent player: its own no-show clock then decides.
    if _is_anyone_here(state):
        _open(state, due)
    return knockout.is_over(state.bracket)


def _can_meet(state: State, pair: Pair[int]) -> bool:
    return all(state.members[pk].is_in_room for pk in pair) and frozenset(pair) not in state.blocked


def _settle_unplayed(state: State, pair: Pair[int]) -> None:
    staying = [pk for pk in pair if state.members[pk].is_in_room]
    if len(staying) == 1:
        tables.give_walkovers(state, [pair if pair[0] in staying else (pair[1], pair[0])])
    elif not staying:
        tables.skip(state, pair, Outcome.BOTH_OUT)
    else:
        # One has blocked the other. Any rule but chance would punish a block or reward it.
        is_final = knockout.final(state.bracket)[:2] == pair
        tables.skip(state, pair, Outcome.UNPLAYED, None if is_final else secrets.choice(pair))


_STEPS: dict[str, Callable[[State], bool]] = {
    Format.ROUND_ROBIN: _play_round_robin,
    Format.ARENA: _play_arena,
    Format.KNOCKOUT: _play_knockout,
}
"""Each opens the tables that are due, and says whether the tournament is over."""
