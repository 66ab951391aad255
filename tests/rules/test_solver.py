from unittest.mock import patch

import pytest

from games.rules import round as rules
from games.rules import time_trial
from games.rules.log import Asked, replay
from practice.daily.solver import solve


def solve_within(positions, seed):
    with patch("practice.daily.solver.MAX_POSITIONS", positions):
        return solve(seed)


def can_clear(cards, seed, flips):
    """Every line, with no short cut."""
    if cards.winner is not None:
        return True
    plays = rules.moves(cards.hands[0], cards.tops)
    after = [rules.play(cards, 0, card, pile, cards.tops[pile]) for card, pile in plays]
    if cards.flips < flips:
        after.append(rules.ask(cards, 0, time_trial.shuffler(seed, cards.flips)))
    return any(can_clear(each, seed, flips) for each in after)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [str(number) for number in range(12)])
def test_its_line_clears_the_deal_with_the_cards_that_a_player_would_get(seed):
    par = solve_within(2_000, seed)

    cards = None
    for entry, after in replay(par.log):
        if isinstance(entry, Asked):
            assert after == rules.ask(cards, 0, time_trial.shuffler(seed, cards.flips))
        cards = after

    assert par.log.deck == time_trial.deck(seed)
    assert (cards.winner, cards.flips) == (0, par.flips)


@pytest.mark.slow
def test_no_line_has_fewer_flips_than_a_proven_par():
    pars = {seed: solve_within(2_000, seed) for seed in map(str, range(15))}
    short = {seed: par.flips for seed, par in pars.items() if par.is_proven and par.flips <= 4}

    assert len(short) >= 3
    for seed, flips in short.items():
        assert not can_clear(rules.deal(time_trial.deck(seed), time_trial.SHARES), seed, flips - 1)


def test_a_search_that_is_cut_short_says_so_and_still_finds_a_line():
    hasty, thorough = solve_within(5, "3"), solve("3")

    assert (hasty.is_proven, thorough.is_proven) == (False, True)
    assert hasty.flips >= thorough.flips
    assert list(replay(hasty.log))[-1][1].winner == 0
