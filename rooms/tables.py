"""Opening a table for two members, and calling one off."""

from msgspec.structs import replace

from games import even_up
from games.oversight import close_table
from games.rules.pairs import Pair
from games.rules.ruleset import STANDARD
from games.series import arrange_table
from games.table.results import ClosedBy
from lobby.live import news
from rooms.formats import strength
from rooms.models import Format, Member, Pairing
from rooms.state import Outcome, State


def open_tables(state: State, pairs: list[Pair[int]]) -> None:
    pairings = [_with_table(state, *map(state.members.__getitem__, pair)) for pair in pairs]
    if Pairing.objects.bulk_create(pairings):
        state.forget_results()
        news.tell(*(state.members[pk].user_id for pair in pairs for pk in pair))


def give_walkovers(state: State, pairs: list[Pair[int]]) -> None:
    """To the first of each pair, with no table."""
    Pairing.objects.bulk_create(
        _pairing(state, *pair, outcome=Outcome.WALKOVER, winner_id=pair[0], settled_at=state.now)
        for pair in pairs
    )
    state.forget_results()


def call_off(state: State, pairing: Pairing, winner: int | None = None) -> None:
    """Close its table. With no `winner`, it is as if the two had not been paired."""
    if pairing.series:
        close_table(pairing.series, ClosedBy.PLAYER)
    pairing.winner_id = winner
    settle(state, pairing, Outcome.WALKOVER if winner else Outcome.SET_ASIDE)


def call_off_undealt(state: State) -> None:
    for pairing in state.open_pairings:
        if not pairing.is_dealt:
            call_off(state, pairing)


def settle(state: State, pairing: Pairing, outcome: Outcome) -> None:
    pairing.outcome, pairing.settled_at = outcome, state.now
    pairing.save(update_fields=["outcome", "settled_at", "match", "winner", "margin"])
    # The table's clock may be ahead of this one.
    free_since = min((pairing.match and pairing.match.ended_at) or state.now, state.now)
    players = [state.members[pk] for pk in pairing.member_ids]
    for member in players:
        member.change(free_since=free_since, back_at=None)
    state.forget_results()
    news.tell(*(member.user_id for member in players))


def _with_table(state: State, first: Member, second: Member) -> Pairing:
    if state.room.is_hosted_by(second.user_id):
        first, second = second, first
    assert first.user_id
    assert second.user_id
    options = state.tournament.options
    handicap = options.handicap if state.room.is_hosted_by(first.user_id) else 0
    if state.tournament.even_up and not handicap:
        known = even_up.between(first.user_id, second.user_id)
        handicap = strength.handicap(first.strength, second.strength) if known is None else known
    could_be_drawn = state.is_knockout and options.rules.rounds == STANDARD.rounds
    series = arrange_table(
        (first.user_id, second.user_id),
        (first.nickname, second.nickname),
        replace(options, handicap=handicap, decider=options.decider or could_be_drawn),
        back_to=state.room.get_absolute_url(),
    )
    return _pairing(state, first.pk, second.pk, series=series)


def _pairing(state: State, first: int, second: int, **fields: object) -> Pairing:
    may_repeat = state.tournament.format == Format.ARENA
    return Pairing(
        tournament=state.tournament,
        first_id=first,
        second_id=second,
        only_meeting="" if may_repeat else "{}-{}".format(*sorted((first, second))),
        created_at=state.now,
        **fields,
    )
