"""A claim is granted only for time during which the absent player could have played.

Every fault outlasts the limits, and meets players who claim as soon as they can.
"""

import asyncio
import resource
import sys
import time
from contextlib import closing

import pytest

from tests.conftest import QUICK_PLAY
from tests.support import faults
from tests.support.claimer import Claimer
from tests.support.managed_redis import ManagedRedis, ask
from tests.support.players import Visitor, eventually
from tests.support.servers import PostgresServer, Site

LIMIT_S = 2
WITHIN_LEASE_S = 2.2
PAST_LEASE_S = 3.5
HOUR_S = 3_600


@pytest.fixture(scope="module")
def store():
    with ManagedRedis() as managed:
        yield managed


@pytest.fixture(scope="module")
def database():
    with closing(PostgresServer()) as server:
        yield server.start()


@pytest.fixture(scope="module")
def first(store, database, migrated, prepared_data):
    env = QUICK_PLAY | {"SPEED_AWAY_MS": LIMIT_S * 1000, "SPEED_STALL_MS": LIMIT_S * 1000}
    urls = {"REDIS_URL": store.url, "DATABASE_URL": database.create_database(migrated)}
    with closing(Site(prepared=prepared_data, **urls, **env)) as site:
        yield site.start()


@pytest.fixture(scope="module")
def second(first):
    """Another process of the same site. The tests that need it come last."""
    with closing(first.twin()) as site:
        yield site.start()


@pytest.fixture
def start(first, start_game):
    """Starts a game whose seat 0 claims. Seat 1 sits at `other`, if that is given."""

    async def start(other=None):
        await asyncio.to_thread(first.wait_until_healthy)
        return await start_game(first, (None, other and other.url), kinds=(Claimer, None))

    return start


async def open_claims(start, other=None):
    """Three games, whose seat 1 has left, is holding, and is ignoring a request to flip."""
    games = left, holding, stalling = [await start(other) for _ in range(3)]
    await holding.players[1].close()
    await holding.players[0].until(phase="paused")
    holding.players[1] = await holding.visitors[1].sit(
        holding.table, url=holding.urls[1], ready=False
    )
    await holding.players[1].send("hold")
    await holding.players[0].until(holding=[False, True])
    await left.players[1].close()
    await stalling.players[0].flip()
    for game in games:
        await game.players[0].until(lambda state: state["claim"])
    return games


def is_decided(state):
    return bool(state["result"] or state["rounds"])


async def check_claims_start_again(games):
    """Call it as a fault ends. Each claim is granted, but only after time in which to play."""
    ended_at = time.monotonic()

    async def granted_after(game):
        await game.players[0].until(is_decided)
        return time.monotonic() - ended_at

    waits = await asyncio.gather(*map(granted_after, games))
    assert min(waits) > LIMIT_S / 2, waits


async def check_clock_step(store, start, first, other, offset_s):
    visitor = Visitor(first.url)
    against_bot = await visitor.sit(visitor.go("/play/bot/", level="fierce"))
    playing = await start(other)
    games, cards = await open_claims(start, other), playing.cards()
    seen = len(playing.players[0].messages)

    store.set_clock(offset_s)

    await check_claims_start_again(games)
    assert "countdown" in {message.get("phase") for message in playing.players[0].messages[seen:]}
    await playing.in_play()
    assert playing.cards() == cards
    await playing.win_round(1)
    await playing.both(phase="playing", round=2)
    left = (await against_bot.until(phase="playing"))["left"][1]
    await against_bot.keep_playing(lambda state: state["left"][1] != left, cards=False)
    await against_bot.close()


@pytest.mark.parametrize(
    ("what", "seconds"),
    [
        ("worker and Redis", PAST_LEASE_S),
        ("worker", PAST_LEASE_S),
        ("worker", WITHIN_LEASE_S),
        ("Redis", 1.9),  # Just within its time-out, so that no call fails.
    ],
)
async def test_a_stop_counts_against_nobody(first, store, start, what, seconds):
    pids = first.worker_pids if "worker" in what else []
    pids += [store.primary.process.pid] if "Redis" in what else []
    games = await open_claims(start)

    with faults.stopped(*pids):
        await asyncio.sleep(seconds)

    await check_claims_start_again(games)


@pytest.mark.parametrize("fault", ["down", "hung", "django_session", "games_series"])
async def test_a_player_whom_the_database_keeps_out_is_not_counted_away(
    first, database, start, fault
):
    trying, waiting = await start(), await start()
    cards = trying.cards()
    for game in (trying, waiting):
        await game.players[1].close()
    outages = {"down": database.down(), "hung": faults.postgres_hung(database)}

    with outages.get(fault) or faults.table_locked(first.env["DATABASE_URL"], fault):
        back = asyncio.create_task(trying.visitors[1].sit_when_possible(trying.table))
        await asyncio.sleep(LIMIT_S + 0.5)
        assert not back.done()

    await check_claims_start_again([waiting])  # A page that is backing off is excused too.
    trying.players[1] = await back
    assert not is_decided(trying.players[0].state)
    await trying.in_play()
    assert trying.cards() == cards


async def test_a_player_who_is_kept_out_while_their_old_socket_lingers_is_not_stalling(
    first, start
):
    game = await start()
    await game.players[0].flip()
    await game.players[0].until(lambda state: state["claim"])

    with faults.table_locked(first.env["DATABASE_URL"], "django_session"):
        returning = asyncio.create_task(game.visitors[1].sit_when_possible(game.table))
        await asyncio.sleep(LIMIT_S * 1.5)
    game.players.append(await returning)

    await check_claims_start_again([game])


async def test_a_full_redis_pauses_play_and_says_so_once(first, store, start):
    playing = await start()
    games, cards, logged = await open_claims(start), playing.cards(), len(first.output)

    with faults.redis_full(store.primary):
        await playing.both(phase="paused")
        assert playing.visitors[0].get("/healthz").status_code == 503
        await games[0].players[0].next("error")  # The answer to a claim.
        await asyncio.sleep(1)
        lines = first.output[logged:].splitlines()

    await check_claims_start_again(games)
    lines = [line for line in lines if "/healthz" not in line and "realtime.metrics" not in line]
    assert len(lines) == 1, lines
    assert "Play is paused" in lines[0]
    assert "maxmemory" in lines[0]
    await playing.in_play()
    assert playing.cards() == cards
    assert playing.visitors[0].get("/healthz").status_code == 200


@pytest.mark.parametrize("offset_s", [-HOUR_S, 0], ids=["back", "forward"])
async def test_play_goes_on_when_the_clock_is_set(first, store, start, offset_s):
    await set_clock_and_settle(store, -HOUR_S - offset_s, first)
    await check_clock_step(store, start, first, None, offset_s)


@pytest.mark.parametrize("offset_s", [HOUR_S, 0], ids=["forward", "back"])
async def test_play_goes_on_across_two_processes_when_the_clock_is_set(
    first, second, store, start, offset_s
):
    await set_clock_and_settle(store, HOUR_S - offset_s, first, second)
    await check_clock_step(store, start, first, second, offset_s)


async def set_clock_and_settle(store, offset_s, *sites):
    """Usually it is where the test before left it."""
    logged = [len(site.output) for site in sites]
    if store.set_clock(offset_s):
        for site, since in zip(sites, logged, strict=True):
            await eventually(lambda site=site, since=since: "resumes" in site.output[since:])


async def test_a_stop_of_the_opponents_process_alone_counts_against_nobody(second, start):
    games = await open_claims(start, second)
    await asyncio.sleep(LIMIT_S * 0.3)  # So that the claims fall due before its lease lapses.

    with faults.stopped(*second.worker_pids):
        await asyncio.sleep(WITHIN_LEASE_S)

    await check_claims_start_again(games)


async def test_after_a_failover_every_connection_is_made_again(first, second, store, start):
    playing = await start(second)
    await playing.flip()
    cards, logged = playing.cards(), len(first.output)

    await asyncio.to_thread(store.fail_over)

    def left_on_the_demoted():
        clients = ask(store.replica, "CLIENT LIST")
        return [each for each in clients if each["flags"] != "M" and each["cmd"] != "client|list"]

    await playing.players[0].wait(lambda: "resumes" in first.output[logged:])
    await playing.in_play()
    assert playing.cards() == cards
    await playing.win_round(1)
    await eventually(lambda: not left_on_the_demoted(), "every old connection to close")
    assert ask(store.primary, "PUBSUB NUMSUB", "speed:bus:0:everyone")[0][1] == 2
    assert ask(store.primary, "INFO", "commandstats")["cmdstat_publish"]["calls"] > 0
    assert first.output[logged:].count("Play is paused") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has prlimit.")
async def test_another_worker_that_has_run_out_of_files(start, second):
    games = await open_claims(start)
    [worker] = second.worker_pids
    _, hard = resource.prlimit(worker, resource.RLIMIT_NOFILE)
    before = resource.prlimit(worker, resource.RLIMIT_NOFILE, (3, hard))
    try:
        await asyncio.sleep(PAST_LEASE_S)
    finally:
        resource.prlimit(worker, resource.RLIMIT_NOFILE, before)

    await check_claims_start_again(games)
