"""Two servers behind deploy/nginx.conf are rolled to another release in mid-round."""

import asyncio
import re

import httpx
import pytest

from tests.conftest import QUICK_PLAY
from tests.support.game import Game
from tests.support.players import Player, Visitor
from tests.support.upgrades import next_release, pair_behind_nginx

HANDED_OVER, UNAVAILABLE = 4512, 4503


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return next_release(tmp_path_factory.mktemp("release"))


@pytest.fixture(params=["one machine, SQLite", "two machines, PostgreSQL"])
def pair(request, tmp_path, prepared_data, redis_server):
    options = QUICK_PLAY | {"REDIS_URL": redis_server.url, "prepared": prepared_data}
    if "PostgreSQL" in request.param:
        migrated = request.getfixturevalue("migrated")
        database = request.getfixturevalue("postgres").create_database(migrated)
        options |= {"DATABASE_URL": database, "share_folder": False}
    flags = [("--server", "daphne"), ("--server", "uvicorn")]
    flags[request.param_index] += ("--workers", 2)
    with pair_behind_nginx(tmp_path, flags, **options) as running:
        yield running


def static_urls(visitor, page):
    """All that the page names, and all that its scripts import."""
    found, waiting = set(), re.findall(r'"(/static/[^"#]+)', visitor.get(page).text)
    while waiting:
        if (url := waiting.pop()) not in found:
            found.add(url)
            if url.endswith(".js"):
                imports = re.findall(r'"(\.[^"]+\.[0-9a-f]{12}\.js)"', visitor.get(url).text)
                waiting += [httpx.URL(url).join(name).path for name in imports]
    return found


def assert_load(visitor, urls):
    for url in urls:
        response = visitor.get(url)
        assert response.status_code == 200, url
        assert "immutable" in response.headers["cache-control"]


async def follow(game, seat, codes):
    """As the page does, but with one attempt for each close: nginx must find a server at once."""
    while True:
        await game.players[seat].socket.wait_closed()
        codes.append(game.players[seat].socket.close_code)
        socket = await game.visitors[seat].open_socket(f"/ws{game.table}")
        game.players[seat] = Player(socket)


async def resumed(game):
    while not all(  # noqa: ASYNC110
        not player.closed and player.state and player.state["phase"] == "playing"
        for player in game.players
    ):
        await asyncio.sleep(0.02)


async def keep_posting(visitor, statuses, done):
    while not done.is_set():
        response = await asyncio.to_thread(visitor.post, "/language/", language="en")
        statuses.add(response.status_code)
        await asyncio.sleep(0.2)


async def test_a_roll_keeps_every_round_and_every_file_and_charges_nobody(pair, release):
    games = [await Game.start(pair) for _ in range(3)]
    for game in games:
        await game.flip()
    visitor, page = games[0].visitors[0], games[0].table
    old_files = await asyncio.to_thread(static_urls, visitor, page)
    codes, statuses, done = [], set(), asyncio.Event()

    async with asyncio.TaskGroup() as tasks, asyncio.timeout(200):
        following = [tasks.create_task(follow(g, seat, codes)) for g in games for seat in (0, 1)]
        tasks.create_task(keep_posting(Visitor(pair.url), statuses, done))
        for index in (0, 1):
            cards = [game.cards() for game in games]
            await asyncio.to_thread(pair.upgrade, index, release)
            for game, before in zip(games, cards, strict=True):
                await resumed(game)
                assert game.cards() == before
                assert game.players[0].state["away_left"] == [60_000, 60_000]
                await game.flip()

            new_files = old_files
            while new_files == old_files:  # Until nginx picks a new server for the page.
                new_files = await asyncio.to_thread(static_urls, visitor, page)
            await asyncio.to_thread(assert_load, visitor, old_files | new_files)
            assert Visitor(pair.url).go("/play/bot/"), "Either release can add a user."
        done.set()
        for task in following:
            task.cancel()

    assert codes.count(HANDED_OVER) >= 6
    assert set(codes) <= {HANDED_OVER, UNAVAILABLE}
    assert statuses == {302}
    await games[0].win_round(1)
    for game in games:
        await game.close()
    assert pair.sql("SELECT DISTINCT next_release FROM lobby_user") == [(7,)]
    assert "ERROR" not in pair.servers[0].output + pair.servers[1].output


async def test_an_old_server_starts_beside_a_new_one_and_passes_on_the_tables_it_cannot_read(
    tmp_path, prepared_data, redis_server, release
):
    options = QUICK_PLAY | {"REDIS_URL": redis_server.url, "prepared": prepared_data}
    with pair_behind_nginx(tmp_path, **options) as pair:
        new, old = pair.servers
        old.stop()
        pair.upgrade(0, release)
        visitor = Visitor(pair.url)
        tables = [visitor.go("/play/bot/") for _ in range(10)]
        for table in tables:
            await (await visitor.sit(table, ready=False)).close()
        old.start()

        codes = set()
        for table in tables:
            first = await visitor.watch(table)
            await first.wait(lambda first=first: first.state or first.closed)
            codes.add(first.socket.close_code)
            await first.close()
            await (await visitor.sit(table, ready=False)).close()
        assert UNAVAILABLE in codes

        # Each serves the other's files itself, with no help from nginx.
        files = set()
        while sum("/play/connection." in url for url in files) < 2:
            files |= static_urls(visitor, tables[0])
        for server in (new, old):
            assert_load(Visitor(server.url), files)
        assert "a later release" in old.output
