"""Opening a table for two members, and ending their match from outside it."""

from msgspec.structs import replace

from games.history import even_up
from games.rules.pairs import Pair
from games.rules.score import Options
from games.series.closing import close_table
from games.series.opening import arrange_tables, record_walkovers
from games.table.results import ClosedBy, CloseReason
from lobby import notifications
from rooms.formats import strength
from rooms.models import Format, Member, Pairing
from rooms.tournaments.state import Outcome, State


def open_tables(state: State, pairs: list[Pair[int]]) -> None:
    seated = [_host_first(state, *map(state.members.__getitem__, pair)) for pair in pairs]
    tables = arrange_tables(
        (_sides(state, *members) for members in seated), state.room.get_absolute_url()
    )
    pairings = [
        _pairing(state, (first.pk, second.pk), series=series)
        for (first, second), series in zip(seated, tables, strict=True)
    ]
    if Pairing.objects.bulk_create(pairings):
        state.forget_results()
        notifications.tell(*(state.members[pk].user_id for pair in pairs for pk in pair))


def give_walkovers(state: State, pairs: list[Pair[int]]) -> None:
    """The first of each pair wins. No table opens, but the match is in both histories."""
    sides = []
    for pair in pairs:
        winner, loser = (state.members[pk] for pk in pair)
        # After a guest signs in to the winner's account, both members have the same user.
        loser_id = None if loser.user_id == winner.user_id else loser.user_id
        sides.append(((winner.user_id, loser_id), (winner.nickname, loser.nickname)))
    matches = record_walkovers(sides, state.tournament.table_options, state.room.get_absolute_url())
    Pairing.objects.bulk_create(
        _settled(state, pair, Outcome.WALKOVER, winner_id=pair[0], series=match.series, match=match)
        for pair, match in zip(pairs, matches, strict=True)
    )
    state.forget_results()


def skip(state: State, pair: Pair[int], outcome: Outcome, goes_on: int | None = None) -> None:
    """A knockout's match that nobody plays, and nobody wins."""
    _settled(state, pair, outcome, winner_id=goes_on).save()
    state.forget_results()


def forfeit(state: State, pairing: Pairing, loser: int, reason: CloseReason) -> None:
    """The result still comes from the table, where the match may just have ended another way."""
    assert pairing.series
    close_table(pairing.series, ClosedBy.PLAYER, reason, pairing.member_ids.index(loser))
    state.forget_results()


def call_off(state: State, pairing: Pairing, reason: CloseReason = CloseReason.CALLED_OFF) -> None:
    """Close its table. It is as if the two had not been paired."""
    if pairing.series:
        close_table(pairing.series, ClosedBy.PLAYER, reason)
    settle(state, pairing, Outcome.SET_ASIDE)


def call_off_undealt(state: State, reason: CloseReason) -> None:
    for pairing in state.in_play:
        if not pairing.is_dealt:
            call_off(state, pairing, reason)


def settle(state: State, pairing: Pairing, outcome: Outcome) -> None:
    pairing.outcome, pairing.settled_at = outcome, state.now
    pairing.save(update_fields=["outcome", "settled_at", "match", "winner", "margin"])
    # The table's clock may be ahead of this one.
    free_since = min((pairing.match and pairing.match.ended_at) or state.now, state.now)
    players = [state.members[pk] for pk in pairing.member_ids]
    for member in players:
        member.change(free_since=free_since)
    state.forget_results()
    notifications.tell(*(member.user_id for member in players))


def _host_first(state: State, first: Member, second: Member) -> Pair[Member]:
    return (second, first) if state.room.is_hosted_by(second.user_id) else (first, second)


def _sides(state: State, first: Member, second: Member) -> tuple[Pair[int], Pair[str], Options]:
    assert first.user_id
    assert second.user_id
    handicap = state.tournament.handicap if state.room.is_hosted_by(first.user_id) else 0
    if state.tournament.even_up and not handicap:
        known = even_up.between(first.user_id, second.user_id)
        handicap = strength.handicap(first.strength, second.strength) if known is None else known
    options = replace(state.tournament.table_options, handicap=handicap)
    return (first.user_id, second.user_id), (first.nickname, second.nickname), options


def _settled(state: State, pair: Pair[int], outcome: Outcome, **fields: object) -> Pairing:
    return _pairing(state, pair, outcome=outcome, settled_at=state.now, **fields)


def _pairing(state: State, pair: Pair[int], **fields: object) -> Pairing:
    may_repeat = state.tournament.format == Format.ARENA
    return Pairing(
        tournament=state.tournament,
        first_id=pair[0],
        second_id=pair[1],
        only_meeting="" if may_repeat else "{}-{}".format(*sorted(pair)),
        created_at=state.now,
        **fields,
    )
