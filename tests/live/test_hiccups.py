"""Who was first when a link or the server hiccups, and what cheating gains.

The margins are wide enough for a busy machine. `python -m bench.races` measures narrow ones.
"""

import asyncio
import time

import pytest

from tests.support import races
from tests.support.delay_line import DelayLine

LEAD_MS = 120


@pytest.fixture
async def spiky(request, site, start_game):
    """A game whose second seat is on a link that the test can hold."""
    options = getattr(request, "param", {})
    far = request.getfixturevalue("second_site") if options.get("apart") else site
    with DelayLine(far.port, 20) as line:
        game = await start_game(site, (None, line.url), pong=options.get("pong", True))
        game.line = line
        await game.measured()
        await races.set_stage(game)
        yield game
        await game.close()


@pytest.mark.parametrize(
    "spiky", [{}, {"apart": True}, {"pong": "released"}], indirect=True, ids=str
)
async def test_a_tap_that_its_link_holds_still_wins_and_the_hold_is_shown(spiky):
    await races.turn_up(spiky)
    start = time.monotonic() + 0.3
    spiky.line.hold(start, 250, ["up"])

    race = await races.race_at(spiky, start, LEAD_MS)

    assert race.is_right
    assert race.refusals[0]["by_ms"] > 0
    assert spiky.players[0].state["links"][1] > 100


async def test_a_player_who_is_shown_the_card_late_still_wins(spiky):
    spiky.line.hold(time.monotonic(), 270, ["down"])
    await races.turn_up(spiky)

    assert (await races.race(spiky, 500, LEAD_MS)).is_right


async def test_past_300_ms_the_earlier_tap_loses_and_is_told_that_it_was_earlier(spiky):
    await races.turn_up(spiky)
    start = time.monotonic() + 0.3
    spiky.line.hold(start, 1_500, ["up"])

    race = await races.race_at(spiky, start + 0.02, LEAD_MS)

    assert race.refusals[1].keys() == {"type", "card", "why", "early_ms"}
    assert spiky.players[0].state["held"][1] > 300


@pytest.mark.parametrize("stopped", ["the worker", "Redis"])
async def test_taps_made_while_we_stand_still_keep_their_order(
    module_redis, reuse_site, start_game, stopped
):
    site = far = reuse_site(REDIS_URL=module_redis.url)
    pids = site.worker_pids
    if stopped == "Redis":
        far = reuse_site(REDIS_URL=module_redis.url, SPEED_DATA_DIR=site.data_dir)
        pids = [module_redis.process.pid]
    with DelayLine(far.port, 150) as line:
        game = await start_game(site, (None, line.url))
        await game.measured()
        for lead in (-LEAD_MS, LEAD_MS):
            await races.set_stage(game)
            await races.turn_up(game)
            start = time.monotonic() + 0.2

            race, _ = await asyncio.gather(
                races.race_at(game, start + 0.2, lead), races.stop_for(pids, start, 800)
            )

            assert race.is_right
        await game.close()


async def test_a_client_that_delays_some_pongs_gets_no_wider_allowance(site, start_game):
    game = await start_game(site, kinds=(None, races.PongDelayer))

    await game.measured()

    assert (await game.stored()).seats[1].allowance < 200


async def test_the_server_locks_a_hand_that_keeps_sending_misfits(game):
    await races.set_stage(game)
    await races.turn_up(game)
    player = game.players[0]

    for _ in range(4):
        await player.play("2C", 0)
    await player.play("7H", 0)

    await player.next("refused", since=4)
    whys = {(refusal["card"], refusal["why"]) for refusal in player.received("refused")}
    assert whys == {("2C", "does_not_fit"), ("7H", "locked")}
    async with asyncio.timeout(20):
        while await player.play_and_wait("7H", 0, on="8S"):
            pass
