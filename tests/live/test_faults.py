"""Real processes are killed during play. docs/developing/faults.md makes these promises."""

import asyncio
import os
import signal
from random import Random

import pytest
import redis
from msgspec.structs import replace

from games.live import codec
from tests.conftest import QUICK_RECHECK
from tests.support import faults
from tests.support.players import Visitor, eventually

IMPATIENT = {"SPEED_AWAY_MS": 1_000}


@pytest.fixture
def own_site(module_redis, reuse_site):
    return reuse_site(REDIS_URL=module_redis.url)


@pytest.fixture
def other(own_site, reuse_site):
    """A second server of that site."""
    return reuse_site(REDIS_URL=own_site.env["REDIS_URL"], SPEED_DATA_DIR=own_site.data_dir)


@pytest.fixture
def store(module_redis):
    with redis.Redis.from_url(module_redis.url) as client:
        yield client


async def into_round_two(game):
    """Seat 0 is a round up, and a card has been played in the next."""
    await game.win_round(0)
    await game.both(phase="playing", round=2)
    move = await game.flip_until(lambda _, moves: moves and moves[0])
    await game.players[1].play_and_wait(*move)
    await game.agree()
    await eventually(lambda: game.saved_winners() == [0])
    return game.cards()


def kill_workers(site):
    for pid in site.worker_pids:
        os.kill(pid, signal.SIGKILL)


def check_versions_rise(*players):
    versions = [state["version"] for player in players for state in player.received("state")]
    assert versions == sorted(set(versions))


@pytest.mark.parametrize("has_redis", [True, False], ids=["Redis", "no Redis"])
async def test_a_worker_killed_between_the_winning_move_and_sql_loses_nothing(
    start_site, reuse_site, start_game, has_redis
):
    site = start_site("--workers", 2) if has_redis else reuse_site(PATH="", **IMPATIENT)
    game = await start_game(site)
    with faults.sqlite_locked(site):
        await game.win_round(1)
        await game.both(phase="playing", round=2)
        cards = game.cards()
        kill_workers(site)
        assert game.saved_winners() == []

    await eventually(game.saved_winners, "another worker to save the round, with nobody seated")
    await game.come_back()

    assert game.cards() == cards
    await game.win_round(0)
    await game.both(phase="playing", round=3)
    await eventually(lambda: len(game.saved_winners()) == 2)
    assert game.saved_winners() == [1, 0]


async def test_no_screen_stays_stale_when_every_pub_sub_message_is_lost(
    own_site, other, store, start_game
):
    game = await start_game(own_site, (None, other.url))

    store.execute_command("ACL", "SETUSER", "default", "-publish")
    try:
        await game.flip()
        await game.players[1].send("resign")
        await game.both(phase="over", series=[1, 0])
    finally:
        store.execute_command("ACL", "SETUSER", "default", "+publish")


async def test_a_seat_on_a_killed_server_pauses_the_table_for_the_seat_on_another(
    own_site, other, start_game
):
    game = await start_game(own_site, (None, other.url))
    cards = await into_round_two(game)

    other.kill()

    paused = await game.players[0].until(phase="paused", here=[True, False])
    assert paused["claim"]["at"] - paused["clock"] == 60_000
    game.urls = (None, None)
    await game.sit(1)
    await game.in_play()
    assert game.cards() == cards


@pytest.mark.parametrize(
    ("end", "env"),
    [("stop", {}), ("kill", {}), ("kill", {"PATH": ""})],
    ids=["stop", "kill", "no Redis"],
)
async def test_after_the_whole_server_ends_play_resumes_and_nobody_forfeits(
    reuse_site, start_game, end, env
):
    site = reuse_site(**IMPATIENT, **env)
    game, visitor = await start_game(site), Visitor(site.url)
    cards, before = await into_round_two(game), game.players[0]
    bot_table = visitor.go("/play/bot/", level="fierce")
    against_bot = await visitor.sit(bot_table)
    await against_bot.until(phase="playing")

    await asyncio.to_thread(getattr(site, end))
    await asyncio.to_thread(site.start)
    first_back = await game.visitors[0].sit_when_possible(game.table)
    paused = await first_back.until(phase="paused")
    await game.come_back()

    assert paused["claim"]["at"] - paused["clock"] > 900
    assert game.cards() == cards
    check_versions_rise(before, first_back, game.players[0])
    back = await visitor.sit_when_possible(bot_table)
    left = (await back.until(phase="playing"))["left"][1]
    assert left >= against_bot.state["left"][1] - 1
    await back.keep_playing(lambda state: state["left"][1] < left, cards=False)
    await back.close()


async def test_players_see_a_redis_restart_or_hang_as_a_pause_and_then_the_same_cards(
    own_site, module_redis, start_game
):
    game = await start_game(own_site)
    cards, player = await into_round_two(game), game.players[0]
    card = next(filter(None, player.state["hand"]))

    module_redis.kill()

    await game.both(phase="paused", piles=[None, None])
    assert (await player.play_and_wait(card, 0, on="AS"))["why"] == "unavailable"
    assert game.visitors[0].get("/healthz").status_code == 503
    await asyncio.to_thread(module_redis.start)
    await game.in_play()
    assert game.cards() == cards
    await game.flip()
    cards = game.cards()

    module_redis.process.send_signal(signal.SIGSTOP)
    await game.both(phase="paused")
    module_redis.process.send_signal(signal.SIGCONT)
    await game.in_play()
    assert game.cards() == cards
    check_versions_rise(player)


async def test_when_redis_comes_back_empty_the_score_stands_and_the_round_is_dealt_again(
    own_site, module_redis, start_game
):
    game = await start_game(own_site)
    await into_round_two(game)

    await asyncio.to_thread(module_redis.restart, empty=True)

    await game.both(phase="playing", round=2, score=[1, 0], left=[20, 20])
    await game.win_round(1)
    await eventually(lambda: game.saved_winners() == [0, 1])
    check_versions_rise(game.players[0])


async def test_a_redis_that_forgets_its_last_writes_gets_them_back_or_gives_way_to_sql(
    own_site, store, start_game
):
    game = await start_game(own_site)
    key = f"speed:table:{game.id}"
    early = store.get(key)
    cards = await into_round_two(game)

    store.set(key, early)
    await eventually(lambda: store.get(key) != early)
    assert (await game.stored()).score == (1, 0)
    assert game.cards() == cards

    await asyncio.to_thread(own_site.kill)  # Now no process remembers either.
    store.set(key, early)
    await asyncio.to_thread(own_site.start)
    await game.come_back()
    await game.win_round(1)
    await game.both(phase="playing", round=2, score=[1, 0])
    assert game.saved_winners() == [0]


@pytest.mark.parametrize("fault", ["SQLite is locked", "PostgreSQL is down"])
async def test_play_goes_on_through_an_outage_that_outlasts_the_databases_time_out(
    own_postgres, migrated, redis_server, start_site, start_game, fault
):
    env = {"REDIS_URL": redis_server.url, "SPEED_DATABASE_TIMEOUT_MS": 1_000, **QUICK_RECHECK}
    if fault == "SQLite is locked":
        site = start_site(**env)
        outage = faults.sqlite_locked(site)
    else:
        postgres = own_postgres()
        site = start_site(DATABASE_URL=postgres.create_database(migrated), **env)
        outage = postgres.down()
    game = await start_game(site)

    with outage:
        page = asyncio.create_task(asyncio.to_thread(game.visitors[0].post, "/play/bot/"))
        for winner in (0, 1, 0, 0, 0):
            await game.win_round(winner)
        for player in game.players:
            await player.send("rematch")
        await game.both(phase="playing", match=2)
        await game.win_round(1)
        await eventually(lambda: site.output.count("wait to be saved") >= 2, "two saves to fail")
        assert (await page).status_code == 503

    await eventually(lambda: game.saved_winners() == [0, 1, 0, 0, 0, 1])
    assert "paused" not in {state["phase"] for state in game.players[0].received("state")}
    assert [match["score"] for match in game.visitors[0].matches()] == [[0, 1], [4, 1]]


def overwrite(store, key, table):
    store.set(key, b"other revision.." + codec.encode(replace(table, version=table.version + 9)))


DAMAGE = {
    "noise": lambda store, key, table: store.set(key, Random(1).randbytes(300)),
    "cut short": lambda store, key, table: store.set(key, b"x" + store.get(key)[1:100]),
    "another type": lambda store, key, table: (store.delete(key), store.rpush(key, "x")),
    "nonsense that decodes": lambda store, key, table: overwrite(
        store,
        key,
        replace(table, deal=replace(table.deal, cards=replace(table.deal.cards, piles=((), ())))),
    ),
}


async def test_a_table_whose_state_is_damaged_is_rebuilt_and_the_others_never_notice(
    own_site, store, start_game
):
    own_site.allow_tracebacks = True  # Nonsense that decodes would be a bug, and is logged as one.
    game, neighbour = await start_game(own_site), await start_game(own_site)
    await into_round_two(game)
    cards = neighbour.cards()

    for damage in DAMAGE.values():
        await game.flip()
        damage(store, f"speed:table:{game.id}", await game.stored())
        await game.both(phase="playing", round=2, score=[1, 0], left=[20, 20], flips=0)

    assert neighbour.cards() == cards
    assert "paused" not in {state["phase"] for state in neighbour.players[0].received("state")}
    await neighbour.flip()


async def test_a_restart_that_loses_the_live_state_keeps_the_score_and_deals_again(
    reuse_site, start_game
):
    site = reuse_site(**IMPATIENT)
    game = await start_game(site)
    await into_round_two(game)

    await asyncio.to_thread(site.stop)
    for path in site.data_dir.glob("redis/**/*.aof"):
        path.write_bytes(path.read_bytes() + b"garbage\0\0\0\0")
    await asyncio.to_thread(site.start)
    await game.come_back()

    await game.both(round=2, score=[1, 0], left=[20, 20])
    assert len(list(site.data_dir.glob("damaged-*/redis/*/*.aof"))) == 1
