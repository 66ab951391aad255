"""What a member is waiting for, which is the first thing that their page says."""

from enum import StrEnum, auto

from rooms.formats import knockout
from rooms.models import Format, Member, Phase
from rooms.tournaments.state import State


class Situation(StrEnum):
    DUE = auto()
    ON_BREAK = auto()
    GATHERING = auto()
    FINISHED = auto()
    PAUSED = auto()
    TOO_LATE = auto()
    KNOCKED_OUT = auto()
    MET_EVERYONE = auto()
    TIME_UP = auto()
    WAITING = auto()


def of(state: State, member: Member) -> Situation:
    tournament = state.tournament
    applies = {
        Situation.DUE: state.table_for(member),
        Situation.FINISHED: state.phase == Phase.FINISHED,
        Situation.TOO_LATE: state.bracket and member.pk not in tournament.entrants,
        Situation.KNOCKED_OUT: state.bracket and member.pk not in knockout.still_in(state.bracket),
        Situation.ON_BREAK: member.is_on_break,
        Situation.GATHERING: state.phase == Phase.GATHERING,
        Situation.PAUSED: tournament.paused_at,
        Situation.TIME_UP: tournament.bell_at and not tournament.time_left(state.now),
        Situation.MET_EVERYONE: tournament.format == Format.ROUND_ROBIN
        and _has_met_everyone(state, member),
    }
    return next((situation for situation, holds in applies.items() if holds), Situation.WAITING)


def _has_met_everyone(state: State, member: Member) -> bool:
    met = {
        pk
        for first, second, *_ in state.results
        if member.pk in (first, second)
        for pk in (first, second)
    }
    return all(other.pk in met for other in state.in_room)
