"""Two taps at once, over real sockets."""

import asyncio

import pytest

from tests.support.machine import wait_until
from tests.support.positions import position


async def test_plays_on_different_piles_both_count(game):
    plays = await game.flip_until(
        lambda first, second: next(((a, b) for a in first for b in second if a[1] != b[1]), None)
    )
    left = game.players[0].state["left"]

    refusals = await asyncio.gather(
        *(player.play_and_wait(*play) for player, play in zip(game.players, plays, strict=True))
    )

    assert refusals == [None, None]
    tops = [card for card, _ in sorted(plays, key=lambda play: play[1])]
    await game.both(piles=tops, left=[left[0] - 1, left[1] - 1])


async def test_of_two_plays_on_one_pile_exactly_one_counts(game):
    plays = await game.find_race()
    cards = sum(game.players[0].state["left"])

    refusals = await asyncio.gather(
        *(player.play_and_wait(*play) for player, play in zip(game.players, plays, strict=True))
    )

    assert refusals.count(None) == 1
    winner = refusals.index(None)
    (card, pile), refusal = plays[1 - winner], refusals[1 - winner]
    assert (refusal["card"], refusal["why"]) == (card, "beaten")
    assert refusal["by_ms"] >= 0
    state = game.players[1 - winner].state
    assert card in state["hand"]
    assert state["piles"][pile] == plays[winner][0]
    assert sum(state["left"]) == cards - 1


@pytest.mark.parametrize(("rival", "why"), [(("9C", 0), "beaten"), (("KC", 1), "not_playing")])
async def test_both_last_cards_at_once_give_one_winner_and_one_next_deal(game, rival, why):
    await game.set_cards(position("7H", "8S | QD", rival[0]))
    first, second = game.players

    refusals = await asyncio.gather(first.play_and_wait("7H", 0), second.play_and_wait(*rival))

    assert [refusal["why"] for refusal in refusals if refusal] == [why]
    score = [int(refusal is None) for refusal in refusals]
    await game.both(phase="playing", round=2, score=score, left=[20, 20])
    hands = {tuple(state["hand"]) for state in first.received("state") if state["round"] == 2}
    assert len(hands) == 1
    [round_] = wait_until(lambda: game.visitors[0].matches()[0]["rounds"])
    assert round_["winner"] == score.index(1)
