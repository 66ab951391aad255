"""A block at a table that has been dealt, between two guests on two processes."""

import asyncio
import re

import pytest


@pytest.fixture
async def over(site, second_site, start_game):
    game = await start_game(site, (None, second_site.url))
    await game.players[0].send("resign")
    await game.both(phase="over")
    return game


async def press(game, action):
    """Seat 0's button, on the table's page."""
    blocker = game.visitors[0]
    page = (await asyncio.to_thread(blocker.get, game.table)).text
    await asyncio.to_thread(blocker.go, re.search(f'"(/players/[^/]+/{action}/)"', page)[1])


async def test_no_reaction_crosses_a_block_and_the_sender_cannot_tell(over):
    await press(over, "block")

    for seat, player in enumerate(over.players):
        await player.send("react", emote="oops")
        sent = await player.until(lambda state, seat=seat: state["reactions"][seat])

    for seat, player in enumerate(over.players):
        await player.until(lambda state: state["version"] >= sent["version"])
        assert not any(state["reactions"][1 - seat] for state in player.received("state"))
        assert player.received("error") == []


async def test_a_block_takes_back_an_offer_of_a_rematch_until_it_is_lifted(over):
    await over.players[1].send("rematch")
    await over.both(rematch=[False, True])

    await press(over, "block")
    await over.both(rematch=[False, False])

    await press(over, "unblock")
    for player in over.players:
        await player.send("rematch")
    await over.both(match=2)


async def test_the_first_state_after_a_block_holds_nothing_from_the_other_seat(over):
    await over.players[0].close()
    await over.players[1].send("react", emote="oops")
    await over.players[1].send("rematch")
    await over.players[1].until(lambda state: state["reactions"][1], rematch=[False, True])
    await press(over, "block")

    await over.sit(0)

    first = over.players[0].received("state")[0]
    assert (first["reactions"], first["rematch"]) == ([None, None], [False, False])
