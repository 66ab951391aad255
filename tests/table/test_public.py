"""The spectators' view. `check_step` also looks for hidden cards in it, at every step."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from games.rules.ruleset import Ruleset
from games.table import commands as c
from games.table.machine import next_deadline
from games.table.public import CLOSE_RACE_MS, CloseRace, public_view
from games.table.state import Phase
from tests.support.positions import HandDriven, position
from tests.table.test_properties import careless_command


def with_hidden_cards_shuffled(table, rng):
    cards = table.deal.cards
    hidden = [card for group in (*cards.hands, *cards.draws, *cards.sides) for card in group]
    hidden = [card for card in hidden if card]
    rng.shuffle(hidden)

    def swap(pair):
        return tuple(tuple(card and hidden.pop() for card in group) for group in pair)

    cards = replace(
        cards, hands=swap(cards.hands), draws=swap(cards.draws), sides=swap(cards.sides)
    )
    return replace(table, deal=replace(table.deal, cards=cards))


@pytest.mark.parametrize("jokers", [False, True])
def test_through_whole_rounds_it_is_the_same_whatever_the_hidden_cards_are(jokers):
    rng = Random(0)
    for seed in range(30):
        game = HandDriven.playing(seed=seed, rules=Ruleset(jokers=jokers))
        while game.table.phase is Phase.PLAYING:
            game.now += 50
            game.do(careless_command(game))
            other_deal = with_hidden_cards_shuffled(game.table, rng)
            assert public_view(other_deal) == public_view(game.table), seed


def test_it_is_a_seats_view_with_no_hand_and_no_seat():
    game = HandDriven.playing().win_rounds(0)
    own, public = map(msgspec.to_builtins, (game.view(1), public_view(game.table)))

    del own["hand"], own["goes_on"], own["solo"]  # Nobody can watch a time trial.
    del own["record"], own["signing_up"]
    assert public == own | {"seat": None, "race": None}


def test_it_holds_no_reaction():
    game = HandDriven.playing().win_rounds(0)
    game.do(c.React(0, c.Emote.WOW))

    assert game.view(1).reactions[0]
    assert public_view(game.table).reactions == (None, None)


@pytest.mark.parametrize(("margin", "shown"), [(23, True), (CLOSE_RACE_MS + 1, False)])
def test_a_close_race_is_told_without_the_losers_card(margin, shown):
    game = HandDriven.playing(position("7H 2C", "8S | KD", "9D 4C"))
    game.play(0, "7H", 0)
    game.now += margin
    game.play(1, "9D", 0, on="8S")

    view = public_view(game.table)
    assert view.race == (CloseRace(0, margin, 0, margin) if shown else None)
    assert b"9D" not in msgspec.json.encode(view)


def test_counting_spectators_moves_neither_the_window_nor_a_deadline():
    game = HandDriven.playing()
    game.ask(0)
    before = game.table

    game.now += 1_000
    game.do(c.Watched(0, 200))

    assert game.view(0).watchers == public_view(game.table).watchers == 200
    assert game.table.window == before.window
    assert next_deadline(game.table) == next_deadline(before)
    assert game.view(0).claim == public_view(before).claim
