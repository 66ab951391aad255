"""Hundreds of seeded rounds between two careless players, checked at every step."""

import random

import pytest

from games.rules.cards import DECK
from games.rules.ruleset import Ruleset
from games.table import commands as c
from games.table.state import Phase
from tests.support.invariants import check_step
from tests.support.positions import HandDriven

ROUNDS = 100
MAX_STEPS = 3_000


def careless_command(game):
    rng, cards = game.rng, game.cards
    seat, pile, roll = rng.randrange(2), rng.randrange(2), rng.random()
    if roll < 0.15:
        card = rng.choice([*filter(None, cards.hands[seat]), rng.choice(DECK)])
        return c.Play(seat, card, pile, rng.choice(cards.piles[pile][-2:]), game.now)
    if roll < 0.97 and (options := game.moves(seat)):
        card, pile = rng.choice(options)
        return c.Play(seat, card, pile, cards.tops[pile], game.now)
    return c.Flip(seat, cards.flips)


def play_a_round(seed, rules):
    game = HandDriven.playing(seed=seed, handicap=seed % 25 - 12, rules=rules)
    for _ in range(MAX_STEPS):
        before, command = game.table, careless_command(game)
        game.now += 50
        refused = game.do(command)
        check_step(before, game.table)
        if isinstance(command, c.Play):
            landed = game.cards.left != before.deal.cards.left
            assert landed != bool(refused)
        if game.table.phase is not Phase.PLAYING:
            return game.table
    raise AssertionError("The round did not end.")


@pytest.mark.slow
@pytest.mark.parametrize("same_rank", [False, True])
@pytest.mark.parametrize("jokers", [False, True])
def test_every_round_ends_with_only_legal_plays_and_no_card_lost_or_leaked(same_rank, jokers):
    """Each run deals other rounds."""
    rules = Ruleset(same_rank=same_rank, jokers=jokers)
    first = random.randrange(10**9)
    for seed in range(first, first + ROUNDS):
        try:
            [result] = play_a_round(seed, rules).rounds
            assert result.left[result.winner] == 0 < result.left[1 - result.winner]
        except AssertionError as error:
            error.add_note(f"Seed: {seed}")
            raise
