"""Who was first, over real sockets, with seat 1 on a slow link."""

import pytest

from tests.support.delay_line import DelayLine
from tests.support.machine import wait_until
from tests.support.players import play_until
from tests.support.positions import position

SLOW_MS = 290
# The slow seat taps 220 ms sooner and is still heard last, which leaves room for a busy machine.
SLOW_SEAT_FIRST = (620, 400)


@pytest.fixture(params=["one process", "two processes"])
async def uneven(request, site, start_game):
    far = site if request.param == "one process" else request.getfixturevalue("second_site")
    with DelayLine(far.port, SLOW_MS) as line:
        game = await start_game(site, (None, line.url))
        await game.both(lambda state: state["window"] > SLOW_MS)
        yield game
        await game.close()


async def aim_both(game, mine="7H 2C", theirs="9C 2S"):
    await game.set_cards(position(mine, "3S | QD", theirs, sides="8S 3D | JD 3H"))
    await game.flip()


async def test_the_quicker_player_wins_from_the_slower_link(uneven):
    await aim_both(uneven, mine="7H", theirs="9C")
    taps = [lambda p: p.play_and_wait("7H", 0, on="8S"), lambda p: p.play_and_wait("9C", 0)]

    (refusal, landed), (slower, quicker) = await uneven.tap_after(SLOW_SEAT_FIRST, taps)

    assert (refusal["why"], landed) == ("beaten", None)
    assert 0 < refusal["by_ms"] < 2 * (slower - quicker)
    query = (
        "SELECT closest_ms, round_trip_0, round_trip_1 FROM games_round r JOIN games_match m"
        f" ON m.id = match_id WHERE races = 1 AND series_id = '{uneven.id.replace('-', '')}'"
    )
    [(margin, fast_trip, slow_trip)] = wait_until(lambda: uneven.site.sql(query))
    assert margin == refusal["by_ms"]
    assert fast_trip < SLOW_MS <= slow_trip


async def test_a_flip_asked_first_on_the_slower_link_beats_a_play(uneven):
    await aim_both(uneven)
    await uneven.players[0].flip()
    taps = [lambda player: player.play_and_wait("7H", 0, on="8S"), lambda player: player.flip()]

    (refusal, _), _ = await uneven.tap_after(SLOW_SEAT_FIRST, taps)

    assert refusal == {"type": "refused", "card": "7H", "why": "beaten"}
    await uneven.both(flips=2, left=[2, 2])


async def test_backdating_cannot_win_a_race_lost_by_more_than_the_allowance(game):
    await game.measured()

    (first, second), _ = await game.race((50, 500), at=-(10**30))

    assert (first, second["why"]) == (None, "beaten")


@pytest.mark.parametrize("at", [None, 10**30, pytest.param(10**400, id="400 digits"), -5, 1234.5])
async def test_a_play_lands_whatever_its_stamp(game, at):
    player = game.players[0]
    move = await game.flip_until(lambda mine, _: mine and mine[0])

    assert await player.play_and_wait(*move, at=at) is None


async def test_a_match_is_played_with_its_seats_in_two_processes(site, second_site, start_game):
    game = await start_game(site, (None, second_site.url))

    await play_until(lambda state: state["phase"] == "over", *game.players)

    wait_until(lambda: game.visitors[1].matches()[0]["ending"])
    assert game.visitors[1].matches()[0]["score"] == game.players[1].state["score"] == [4, 0]


@pytest.mark.parametrize("way_out", ["close", "resign"])
async def test_nobody_escapes_a_winning_card_that_is_waiting_in_the_window(uneven, way_out):
    await aim_both(uneven, mine="7H 2C", theirs="9C")
    leave = {"close": lambda p: p.close(), "resign": lambda p: p.send("resign")}[way_out]

    (_, refusal), _ = await uneven.tap_after(
        SLOW_SEAT_FIRST, [leave, lambda p: p.play_and_wait("9C", 0)]
    )

    assert (refusal, uneven.players[1].state["score"]) == (None, [0, 1])
