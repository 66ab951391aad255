"""Moves a running tournament on. Running it twice, or in two processes at once, changes nothing.

All that it knows is in SQL and each run is one transaction, so any process can die at any moment.
"""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.models import Match
from games.rules.pairs import Pair
from lobby.live import news
from rooms import faults, scoring, tables
from rooms.formats import arena, knockout, round_robin
from rooms.models import Format, Member, Pairing, Phase, Tournament
from rooms.models.rooms import IN_ROOM, LARGE_ROOM, PRESENT_FOR
from rooms.state import State

LOOK_AGAIN = timedelta(seconds=3)
"""A table that closes with no match tells nobody."""
SOON = timedelta(seconds=0.3)
WAIT_FOR_CHOICE = timedelta(seconds=0.5)
"""How long an arena lets free players gather, so that there is a choice of opponents."""
LATE = timedelta(seconds=3)
"""A run that is this overdue shows that no server could make it."""
DESERTED = timedelta(hours=2)


@transaction.atomic
def direct(room_id: int) -> State:
    state = State.locked(room_id)
    run(state)
    return state


def may_be_in_a_room(match: Match) -> bool:
    return bool(match.series.back_to)


def match_ended(match: Match) -> None:
    pairings = Pairing.objects.filter(series=match.series_id, outcome=Pairing.Outcome.OPEN)
    for tournament in Tournament.objects.filter(pairings__in=pairings):
        if len(tournament.entrants) < LARGE_ROOM:
            direct(tournament.room_id)
        else:
            hurry(tournament)


def hurry(tournament: Tournament) -> None:
    """Have the timer's next turn include it."""
    now = timezone.now()
    Tournament.objects.filter(pk=tournament.pk, due_at__gt=now).update(due_at=now)


def run(state: State) -> None:
    """With the room locked."""
    tournament = state.tournament
    if state.phase != Phase.RUNNING:
        return
    has_rested = _has_rested(state)
    allow_for_outage(state)
    scoring.settle_finished(state)
    scoring.set_aside_voided(state)
    _follow_members(state)
    tournament.due_at = state.now + LOOK_AGAIN
    if tournament.paused_at:
        tables.call_off_undealt(state)
    is_over = not tournament.paused_at and _PLAYS[tournament.format](state)
    is_idle = not state.open_pairings and (tournament.paused_at or not _is_anyone_here(state))
    is_deserted = is_idle and has_rested and _deserted_at(state) <= state.now
    if is_over or is_deserted:
        finish(state)
        return
    if is_idle:
        _rest(state)
    tournament.save()


def is_resting(state: State) -> bool:
    """Whether it has found nobody to pair, and will not look again by itself."""
    due_at = state.tournament.due_at
    return bool(
        due_at and due_at > state.now + LOOK_AGAIN + LATE and not state.tournament.paused_at
    )


def finish(state: State) -> None:
    """Matches that are still in play are called off."""
    scoring.settle_finished(state)
    for pairing in state.open_pairings:
        tables.call_off(state, pairing)
    tournament = state.tournament
    tournament.finished_at = state.now
    tournament.due_at = tournament.paused_at = tournament.waiting_since = None
    tournament.save()
    tell_everyone(state)


def tell_everyone(state: State) -> None:
    news.tell(state.room.host_id, *(member.user_id for member in state.in_room))


def patience() -> timedelta:
    return timedelta(milliseconds=settings.SPEED_NO_SHOW_MS)


def allow_for_outage(state: State) -> None:
    """Time that the site lost is taken from nobody. Nor is a clock that was set back a gift."""
    tournament, now = state.tournament, state.now
    last, due_at = tournament.directed_at or now, tournament.due_at or now
    lost = max(faults.last_at() - last, timedelta(0))
    was_set_back = last > now + LATE
    if was_set_back or last < due_at < now - LATE:
        # When it began is not known, so a rest is given back whole.
        lost = now - (last if was_set_back else min(due_at, last + LOOK_AGAIN))
    if tournament.waiting_since:
        tournament.waiting_since = max(tournament.waiting_since + lost, faults.last_at())
    if tournament.bell_at and not tournament.paused_at and tournament.time_left(last):
        tournament.bell_at += lost
    tournament.directed_at = now


def _follow_members(state: State) -> None:
    """Enter those who joined late, and free the opponents of those who have stopped."""
    members, entrants = state.members, state.tournament.entrants
    barred = state.room.members.filter(status__in=IN_ROOM).exclude(user__is_active=True)
    for pk in barred.values_list("pk", flat=True):
        members[pk].change(status=Member.Status.LEFT)
    if not state.is_knockout:
        entrants += sorted({member.pk for member in state.in_room} - {*entrants})
    for pairing in state.open_pairings:
        staying = [pk for pk in pairing.member_ids if members[pk].is_in_room]
        is_on_break = any(members[pk].is_on_break for pk in staying) and not state.is_knockout
        is_stopped = is_on_break or frozenset(staying) in state.blocked
        if len(staying) == 1 and pairing.is_dealt:
            tables.call_off(state, pairing, winner=staying[0])
        elif len(staying) < 2 or (is_stopped and not pairing.is_dealt):
            tables.call_off(state, pairing)


def _rest(state: State) -> None:
    """Nothing happens until someone does something, and that runs the director."""
    tournament, due_at = state.tournament, _deserted_at(state)
    if due_at <= state.now + LOOK_AGAIN:
        due_at = state.now + DESERTED
    bell_at = None if tournament.paused_at else tournament.bell_at
    tournament.due_at = min(due_at, bell_at or due_at)


def _has_rested(state: State) -> bool:
    """And woken on time. After a closed lid, nobody has had the chance to be seen."""
    last, due_at = state.tournament.directed_at, state.tournament.due_at
    return bool(last and due_at and last + LOOK_AGAIN < due_at <= state.now <= due_at + LATE)


def _deserted_at(state: State) -> datetime:
    seen = (member.seen_at for member in state.members.values())
    return max(faults.last_at(), state.room.host_seen_at, *seen) + DESERTED


def _is_anyone_here(state: State) -> bool:
    """If not, nobody is being held up, and there is no reason to hurry anyone."""
    return any(member.can_play(state.now) for member in state.members.values())


def _free(state: State) -> list[Member]:
    """The longest wait first."""
    entered = (state.members[pk] for pk in state.tournament.entrants)
    free = [
        each for each in entered if each.can_play(state.now) and each.pk not in state.pairing_of
    ]
    # Someone who has just missed a table may still count as present.
    return sorted((each for each in free if not each.missed), key=lambda each: each.free_since)


def _play_round_robin(state: State) -> bool:
    tournament, free = state.tournament, [member.pk for member in _free(state)]
    met: list[Pair[int]] = [(result.first, result.second) for result in state.results]
    met += [pairing.member_ids for pairing in state.open_pairings]
    to_meet = round_robin.still_to_meet(tournament.entrants, met, state.blocked)
    tables.open_tables(state, round_robin.pair(free, to_meet))
    if state.open_pairings or (any(to_meet.values()) and not _is_anyone_here(state)):
        tournament.waiting_since = None
        return False
    # Whoever has kept a table waiting has had their time.
    expected = {each.pk for each in state.in_room if not each.missed}
    tournament.waiting_since = tournament.waiting_since or state.now
    give_up_at = tournament.waiting_since + patience()
    # Just after a fault, someone who is owed a walkover may not have been heard from yet.
    may_be_here = expected - {*free} if state.now - faults.last_at() < PRESENT_FOR else set()
    is_match_left = any(to_meet[pk] & expected for pk in expected)
    if state.now < give_up_at and (is_match_left or any(to_meet[pk] for pk in may_be_here)):
        tournament.due_at = min(give_up_at, state.now + LOOK_AGAIN)
        return False
    tables.give_walkovers(state, round_robin.walkovers(to_meet, free, state.results))
    return True


def _play_arena(state: State) -> bool:
    tournament = state.tournament
    assert tournament.bell_at
    if state.now >= tournament.bell_at:
        tables.call_off_undealt(state)
        return not state.open_pairings
    tournament.due_at = min(tournament.bell_at, state.now + LOOK_AGAIN)
    if len(free := _free(state)) < 2:
        return False

    def has_waited(since: datetime | None) -> bool:
        is_choice_coming = bool(state.open_pairings)
        return not is_choice_coming or bool(since and abs(state.now - since) >= WAIT_FOR_CHOICE)

    pairs = []
    if has_waited(free[1].free_since):
        points = {line.player: line.points for line in state.standings}
        last = {}
        for first, second, *_ in state.results:
            last[first], last[second] = second, first
        # Two who have just met wait from when they are back, which leaves more time for a choice.
        waiting = [
            arena.Waiting(each.pk, points[each.pk], last.get(each.pk), has_waited(each.back_at))
            for each in free
        ]
        pairs = arena.pair(waiting, state.blocked)
    if len(free) - 2 * len(pairs) >= 2 and state.open_pairings:
        tournament.due_at = state.now + SOON
    tables.open_tables(state, pairs)
    return False


def _play_knockout(state: State) -> bool:
    while True:
        due = [pair for pair in knockout.due(state.bracket) if pair[0] not in state.pairing_of]
        walkovers = [found for pair in due if (found := _walkover(state, pair))]
        if not walkovers:
            break
        tables.give_walkovers(state, walkovers)
    # Even for someone who is away: it is the table that gives them their time, and no more.
    if _is_anyone_here(state):
        tables.open_tables(state, due)
    return knockout.is_over(state.bracket)


def _walkover(state: State, pair: Pair[int]) -> Pair[int] | None:
    """The winner and loser of a knockout's match that cannot be played."""
    first, second = pair
    if not state.members[second].is_in_room:
        return first, second
    if not state.members[first].is_in_room:
        return second, first
    # By lot, since any rule would either punish a block or make it a way to win.
    return secrets.choice([pair, (second, first)]) if frozenset(pair) in state.blocked else None


_PLAYS: dict[str, Callable[[State], bool]] = {
    Format.ROUND_ROBIN: _play_round_robin,
    Format.ARENA: _play_arena,
    Format.KNOCKOUT: _play_knockout,
}
"""Each opens the tables that are due, and says whether the tournament is over."""
