"""A bracket, worked out afresh from the seeds and the results."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from games.rules.pairs import Pair
from rooms.formats.standings import Result, Standing, add_up, in_order


class Slot(NamedTuple):
    """One match of the bracket. A player is None until known, or if the other has a bye."""

    first: int | None = None
    second: int | None = None
    winner: int | None = None
    is_decided: bool = False

    @property
    def is_bye(self) -> bool:
        return self.is_decided and None in (self.first, self.second)


Bracket: TypeAlias = list[list[Slot]]


def bracket(seeds: Sequence[int], results: Sequence[Result]) -> Bracket:
    """Round by round. Byes go to the first `seeds`, one each and all in the first round."""
    winners = {frozenset((each.first, each.second)): each.winner for each in results}
    places = [0]
    while len(places) < max(len(seeds), 2):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    # Treat the seeds as the winners of a round before the first.
    slots = [Slot(winner=seeds[at] if at < len(seeds) else None, is_decided=True) for at in places]
    rounds = []
    while len(slots) > 1:
        slots = [_next_slot(*two, winners) for two in zip(slots[::2], slots[1::2], strict=True)]
        rounds.append(slots)
    # In an earlier round someone has to go on, but only a match that counts makes a champion.
    last = final(rounds)
    if any(not each.is_scored and {*each[:2]} == {*last[:2]} for each in results):
        rounds[-1] = [last._replace(winner=None)]
    return rounds


def due(rounds: Bracket) -> list[Pair[int]]:
    """The matches whose two players are known, and that have no result yet."""
    return [
        (slot.first, slot.second)
        for slots in rounds
        for slot in slots
        if slot.first is not None and slot.second is not None and not slot.is_decided
    ]


def is_over(rounds: Bracket) -> bool:
    return final(rounds).is_decided


def final(rounds: Bracket) -> Slot:
    return rounds[-1][0]


def reached(rounds: Bracket) -> dict[int, int]:
    """How far each player has got. Being still in a round counts for more than losing in it."""
    found = {}
    for number, slots in enumerate(rounds):
        for slot in slots:
            for player in slot.first, slot.second:
                if player is not None:
                    found[player] = 2 * number + (not slot.is_decided or slot.winner == player)
    return found


def still_in(rounds: Bracket) -> set[int]:
    return {player for player, how_far in reached(rounds).items() if how_far % 2}


def rank(seeds: Sequence[int], results: Sequence[Result], rounds: Bracket) -> list[Standing]:
    """Those who go out in the same round share a place, unless one of them did not come.

    A bye lifts nobody who then never plays, and a final that nobody won leaves first place empty.
    """
    how_far, alive = reached(rounds), still_in(rounds)
    lines = in_order(
        add_up(seeds, results).values(),
        lambda line: (
            line.player in alive or line.contested > 0 or not line.missed,
            how_far.get(line.player, 0),
            -line.missed,
        ),
    )
    for line in [] if alive else lines:
        line.place = max(line.place, 2)
    return lines


def _next_slot(upper: Slot, lower: Slot, winners: dict[frozenset[int], int | None]) -> Slot:
    first, second = upper.winner, lower.winner
    if not (upper.is_decided and lower.is_decided):
        return Slot(first, second)
    if first is None or second is None:
        return Slot(first, second, second if first is None else first, is_decided=True)
    players = frozenset((first, second))
    return Slot(first, second, winners.get(players), players in winners)
