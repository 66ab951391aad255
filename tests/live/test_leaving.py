"""Leaving and coming back, over real sockets."""

import pytest
import redis

from tests.support.machine import wait_until
from tests.support.players import Visitor, play_until


async def test_a_closed_socket_pauses_play_and_a_new_one_resumes_it_unasked(game, seat):
    stayer, leaver = game.players
    before = leaver.state

    await leaver.close()
    state = await stayer.until(phase="paused", piles=[None, None], here=[True, False])
    assert (state["claim"]["seat"], state["claim"]["prize"]) == (0, "match")

    back = await seat(game.visitors[1], game.table, ready=False)
    await back.until(phase="playing", hand=before["hand"], piles=before["piles"])


@pytest.mark.parametrize("elsewhere", [False, True], ids=["same process", "another process"])
async def test_a_second_socket_takes_over_without_a_pause(second_site, game, seat, elsewhere):
    url = second_site.url if elsewhere else None
    first = game.players[1]

    game.players[1] = await seat(game.visitors[1], game.table, url=url, ready=False)

    assert await first.close_code() == 4409
    await game.flip()
    assert "paused" not in {state["phase"] for state in game.players[0].received("state")}


async def test_claims_and_an_idle_close_are_all_on_record(
    start_site, start_game, redis_server, seat
):
    limits = {"SPEED_AWAY_MS": 0, "SPEED_STALL_MS": 0, "SPEED_IDLE_MS": 3_000}
    site = start_site(REDIS_URL=redis_server.url, **limits)
    game = await start_game(site)
    claimer, slow = game.players

    await claimer.flip()
    await claimer.until(lambda state: state["claim"])
    await claimer.send("claim")
    await claimer.until(score=[1, 0])
    await slow.close()
    await claimer.until(here=[True, False])
    await claimer.send("claim")
    await claimer.until(result={"winner": 0, "how": "claimed"})
    await game.sit(1)
    for player in game.players:
        await player.send("rematch")
    await game.both(match=2)
    await play_until(lambda state: state["score"] == [1, 0], *game.players)

    assert await claimer.close_code() == 1000
    assert claimer.state["phase"] == "closed"
    with redis.Redis.from_url(redis_server.url) as store:
        wait_until(lambda: store.keys() == [b"speed:leases"], "the table to leave Redis")
    assert [
        (match["ending"], match["winner"], [round_["won_by"] for round_ in match["rounds"]])
        for match in game.visitors[0].matches()
    ] == [("abandoned", None, ["cards"]), ("claimed", 0, ["claim"])]
    late = await seat(game.visitors[0], game.table, ready=False)
    assert (late.state["phase"], late.state["series"]) == ("closed", [1, 0])
    assert await late.close_code() == 1000


async def test_resigning_before_the_deal_leaves_no_match(site, seat):
    visitor = Visitor(site.url)
    player = await seat(visitor, visitor.go("/play/bot/"), ready=False)

    await player.send("resign")

    assert await player.close_code() == 1000
    assert visitor.matches() == []
