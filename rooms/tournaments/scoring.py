"""Turning what happened at the tables into the pairings' outcomes."""

from django.db.models import Q

from games.models import Match, Series
from games.results import ratings
from games.rules.handicap import Finish
from games.table.results import ClosedBy, CloseReason, Ending, WonBy
from rooms.formats import strength
from rooms.models import Member, Pairing
from rooms.tournaments import tables
from rooms.tournaments.state import Outcome, State


def settle_finished(state: State) -> None:
    """Each is settled once, because only open pairings are looked at, under the room's lock."""
    waiting = state.tournament.pairings.filter(outcome=Outcome.OPEN)
    has_ended = Q(series__matches__ended_at__isnull=False) | Q(series__closed_at__isnull=False)
    for pairing in waiting.filter(has_ended | Q(series=None)).select_related("series").distinct():
        series = pairing.series
        match = (
            series.matches.exclude(ending__in=["", Ending.ABANDONED]).first() if series else None
        )
        if series and match:
            _score(state, pairing, series, match)
        elif series and series.closed_by == ClosedBy.IDLE and not _was_cut_off(state, pairing):
            for pk in pairing.member_ids:
                note_absence(state.members[pk], pairing)
            outcome = Outcome.BOTH_OUT if state.is_knockout else Outcome.SET_ASIDE
            tables.settle(state, pairing, outcome)
        else:
            tables.call_off(state, pairing)


def take_late_result(state: State, pairing: Pairing, match: Match) -> None:
    """Score a match that ended as it was called off, unless the two have been paired again."""
    standing = state.tournament.pairings.exclude(outcome=Outcome.SET_ASIDE)
    if pairing.only_meeting and standing.filter(only_meeting=pairing.only_meeting).exists():
        ratings.void(match)
    else:
        _score(state, pairing, match.series, match)


def set_aside_voided(state: State) -> None:
    """Let a voided match be replayed, unless its winner has gone on in a knockout."""
    if all(result.is_scored for result in state.results):
        return
    standing = state.tournament.pairings.exclude(outcome=Outcome.SET_ASIDE)
    for pairing in standing.filter(match__voided_at__isnull=False):
        by_winner = Q(first=pairing.winner_id) | Q(second=pairing.winner_id)
        if not (state.is_knockout and standing.filter(by_winner, pk__gt=pairing.pk).exists()):
            standing.filter(pk=pairing.pk).update(outcome=Outcome.SET_ASIDE)
            state.forget_results()


def _score(state: State, pairing: Pairing, series: Series, match: Match) -> None:
    first, second = players = [state.members[pk] for pk in pairing.member_ids]
    played_out = list(match.rounds.filter(won_by=WonBy.CARDS).values_list("left_0", "left_1"))
    strengths = first.strength, second.strength
    for left in played_out:
        strengths = strength.after_round(*strengths, Finish(series.handicap, left))
    was_absent = match.ending in (Ending.FORFEITED, Ending.CLAIMED)
    was_absent &= series.close_reason not in (CloseReason.LEFT, CloseReason.REMOVED)
    for seat, member in enumerate(players):
        if seat != match.winner and was_absent:
            note_absence(member, pairing)
        else:
            cards, rounds = strengths[seat]
            # Playing counts as being seen.
            member.change(seen_at=state.now, strength_cards=cards, strength_rounds=rounds)
    pairing.match = match
    pairing.winner_id = None if match.winner is None else pairing.member_ids[match.winner]
    pairing.margin = sum(left_1 - left_0 for left_0, left_1 in played_out)
    was_played = match.ending != Ending.FORFEITED
    tables.settle(state, pairing, Outcome.PLAYED if was_played else Outcome.WALKOVER)


def _was_cut_off(state: State, pairing: Pairing) -> bool:
    """Whether both came and then both dropped, as when Wi-Fi fails. Excused once for a pair."""
    pair = pairing.member_ids
    theirs = state.tournament.pairings.filter(first__in=pair, second__in=pair)
    idle = theirs.filter(series__closed_by=ClosedBy.IDLE, series__matches__ending=Ending.ABANDONED)
    return [*idle] == [pairing]


def note_absence(member: Member, pairing: Pairing) -> None:
    member.change(missed=True)
    # Their page was open and they still did not come, so they must tap to be paired again.
    if member.status == Member.Status.IN and member.seen_at > pairing.created_at:
        member.change(status=Member.Status.ON_BREAK)
