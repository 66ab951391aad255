"""Simulated players of different speeds. bench/handicaps.py runs the same for longer."""

import pytest

from games.rules.log import Played, replay
from games.rules.ruleset import Ruleset
from games.table.terms import Level
from tests.sim import evening_up
from tests.sim.player import Person
from tests.sim.simulation import Simulation, share_won


@pytest.mark.parametrize("slower_ms", evening_up.SLOWER_MS)
def test_from_their_third_match_each_of_a_pair_wins_a_fair_share(slower_ms):
    rounds = [each for seed in range(10) for each in evening_up.series(slower_ms, seed, matches=5)]

    assert 0.35 <= share_won([each for each in rounds if each.match >= 3], 1) <= 0.65


def test_a_beginner_wins_about_half_against_the_patient_bot():
    rounds = Simulation(Person(evening_up.BEGINNER_MS), Level.PATIENT, seed=1, checked=False)

    assert 0.4 <= share_won(rounds.run(150), 0) <= 0.6


def test_the_bot_plays_doubles_and_jokers():
    rules = Ruleset(same_rank=True, jokers=True)
    rounds = Simulation(Person(1_700), Level.CASUAL, seed=1, rules=rules).run(20)

    plays = [
        (entry.card[0], cards.piles[entry.pile][-2][0])
        for each in rounds
        for entry, cards in replay(each.log)
        if isinstance(entry, Played) and entry.seat == 1
    ]
    assert any(card == "X" for card, _ in plays)
    assert any(top == "X" for _, top in plays)
    assert any(card == top != "X" for card, top in plays)
