"""What a server does when it is told to stop, with another beside it."""

import asyncio
import socket
import sqlite3
from contextlib import closing

import pytest

from tests.support.delay_line import DelayLine
from tests.support.machine import is_listening
from tests.support.players import Player, Visitor, eventually

HANDED_OVER = 4512


@pytest.fixture(params=["daphne", "uvicorn"])
def stopping(request, site):
    with closing(site.twin("--server", request.param)) as twin:
        yield twin.start()


async def test_taps_land_and_then_every_kind_of_socket_is_sent_on(site, stopping, start_game, seat):
    with DelayLine(site.port, 200) as slow:  # So that each tap is held for a while.
        game = await start_game(site, urls=(stopping.url, slow.url))
        host, (leaver, stayer) = game.visitors[0], game.players
        spectator = await Visitor(site.url).watch(host.share(game.table), url=stopping.url)
        lobby = Player(await host.open_socket("/ws/lobby/", url=stopping.url))
        alone = {path: host.go(path) for path in ("/play/bot/", "/play/daily/")}
        bot, daily = [await seat(host, table, url=stopping.url) for table in alone.values()]
        await asyncio.gather(bot.until(phase="playing"), daily.until(phase="playing"))
        card, pile = await game.flip_until(lambda mine, _: mine and mine[0])

        await leaver.play(card, pile)
        stopping.process.terminate()

        for each in (leaver, spectator, lobby, bot, daily):
            assert await each.close_code() == HANDED_OVER
        assert not is_listening(stopping.port)
        assert card not in leaver.state["hand"]
        await stayer.until(phase="paused", here=[False, True])
        assert await asyncio.to_thread(stopping.process.wait) == 0

        game.players[0] = await seat(host, game.table, ready=False)
        await game.both(phase="playing", away_left=[60_000, 60_000])
        assert stayer.state["piles"][pile] == card
        await (await seat(host, alone["/play/bot/"], ready=False)).until(phase="playing")
        again = await seat(host, alone["/play/daily/"], ready=False)
        assert again.received("state")[0]["solo"] == daily.state["solo"]
        assert "WARNING" not in stopping.output
        assert "ERROR" not in stopping.output
        await game.close()


async def test_a_request_in_flight_is_answered_and_an_idle_connection_holds_nothing_up(
    site, stopping
):
    visitor = Visitor(stopping.url)
    visitor.get("/")
    with (
        socket.create_connection(("127.0.0.1", stopping.port)),
        closing(sqlite3.connect(site.data_dir / "speed.sqlite3", isolation_level=None)) as lock,
    ):
        lock.execute("BEGIN IMMEDIATE")
        token = visitor.http.cookies["csrftoken"]
        reader, writer = await asyncio.open_connection("127.0.0.1", stopping.port)
        writer.write(
            f"POST /play/bot/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken={token}\r\n"
            f"X-CSRFToken: {token}\r\nContent-Length: 0\r\n\r\n".encode()
        )
        await asyncio.to_thread(visitor.get, "/static/nothing")  # The first has been accepted.
        stopping.process.terminate()
        await eventually(lambda: not is_listening(stopping.port))
        lock.execute("ROLLBACK")

        assert (await reader.readline()).startswith(b"HTTP/1.1 302")
        assert await asyncio.to_thread(stopping.process.wait) == 0
        writer.close()
    assert "WARNING" not in stopping.output
