"""`scripts/run`, on a laptop with no Redis, keeps the promises of docs/developing/faults.md."""

import asyncio
import os
import signal
import sys

import pytest

from tests.live.test_faults import into_round_two
from tests.live.test_no_fault_decides import (
    LIMIT_S,
    PAST_LEASE_S,
    check_claims_start_again,
    open_claims,
)
from tests.support import faults
from tests.support.claimer import Claimer
from tests.support.machine import need
from tests.support.players import eventually

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has prlimit.")


async def end_from_the_terminal(site, signal_number):
    os.killpg(site.process.pid, signal_number)
    return await asyncio.to_thread(site.process.wait, 45)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP], ids=["Ctrl-C", "closed terminal"])
async def test_rounds_won_just_before_a_stop_are_in_sql_after_it(reuse_site, start_game, how):
    site = reuse_site(PATH="")
    games = [await start_game(site) for _ in range(3)]

    await asyncio.gather(*(game.win_round(0) for game in games))

    assert await end_from_the_terminal(site, how) == 0
    assert [game.saved_winners() for game in games] == [[0]] * 3


async def test_a_match_that_sql_could_not_take_outlasts_ctrl_c(start_site, start_game):
    site = start_site(PATH="", SPEED_DATABASE_TIMEOUT_MS=500)
    game = await start_game(site)
    with faults.sqlite_locked(site):
        for _ in range(4):
            await game.win_round(0)
        await end_from_the_terminal(site, signal.SIGINT)
    assert "still to be saved: 1" in site.output

    await asyncio.to_thread(site.start)

    await eventually(lambda: site.sql("SELECT score_0, ending FROM games_match") == [(4, "played")])


@on_linux
async def test_on_a_full_disk_no_card_is_shown_that_is_not_stored(reuse_site, start_game):
    site = reuse_site(PATH="")
    game = await start_game(site)
    cards = await into_round_two(game)

    with faults.disk_full(*site.worker_pids):
        await game.players[0].flip()
        await game.both(phase="paused")
        assert game.visitors[0].get("/healthz").status_code == 503
        await end_from_the_terminal(site, signal.SIGINT)
    await asyncio.to_thread(site.start)

    await game.come_back()
    assert game.cards() == cards
    assert site.output.count("Play is paused") == 1


@on_linux
async def test_no_claim_is_won_by_a_closed_lid_or_a_full_disk(start_site, start_game):
    site = start_site(PATH="", SPEED_AWAY_MS=LIMIT_S * 1000, SPEED_STALL_MS=LIMIT_S * 1000)

    for fault in (faults.stopped, faults.disk_full):
        games = await open_claims(lambda _: start_game(site, kinds=(Claimer, None)))
        with fault(*site.worker_pids):
            await asyncio.sleep(PAST_LEASE_S)
        await check_claims_start_again(games)


@pytest.mark.parametrize("first_back", ["player", "spectator"])
async def test_an_older_database_copied_into_place_is_what_the_screens_show(
    reuse_site, start_game, first_back
):
    site = reuse_site(PATH="")
    game = await start_game(site)
    link = game.visitors[0].share(game.table)
    await into_round_two(game)
    site.sql(f"VACUUM INTO '{site.folder}/older'")
    await game.win_round(0)

    await asyncio.to_thread(site.stop)
    site.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    (site.folder / "older").replace(site.data_dir / "speed.sqlite3")
    await asyncio.to_thread(site.start)

    if first_back == "spectator":
        spectator = await game.visitors[0].watch(link)
        assert (await spectator.until())["score"] == [1, 0]
        await spectator.close()
    await game.come_back()
    await game.both(round=2, score=[1, 0])


async def test_a_round_goes_on_after_redis_is_installed(start_site, start_game):
    site = start_site(PATH="")
    game = await start_game(site)
    cards = await into_round_two(game)

    await asyncio.to_thread(site.kill)
    site.env["PATH"] = os.path.dirname(need("redis"))  # noqa: PTH120
    await asyncio.to_thread(site.start)

    await game.come_back()
    assert game.cards() == cards
    assert not list(site.data_dir.glob("live.db*"))
