"""Pages that fetch themselves through their sockets, and a room's, which also show who is there."""

import asyncio

import pytest

from tests.live.test_access import refusal
from tests.support.players import PATIENCE_S, Player, Visitor, eventually
from tests.support.room_players import LivePage


@pytest.fixture(params=["site", "second_site"])
def server(request):
    """Daphne, or uvicorn. Changes are made through the first."""
    return request.getfixturevalue(request.param)


async def test_a_page_comes_in_its_language_and_not_twice(site, server):
    visitor = Visitor(site.url)
    visitor.go("/play/bot/")
    async with await visitor.open_socket("/ws/lobby/", url=server.url) as socket:
        page = LivePage(socket)

        first = await page.get("/", language="de")
        again = await page.get("/", language="de", key=first["key"])

    assert (first["status"], '<html lang="de"' in first["html"]) == (200, True)
    assert "data-live" in first["html"]  # Which only a player's page has.
    assert again == first | {"html": None}


async def test_a_redirect_says_where_it_leads(site, server):
    host = Visitor(site.url)
    table = Visitor(site.url).go(joined := host.go("/play/friend/"))
    async with await host.open_socket("/ws/lobby/", url=server.url) as socket:
        answer = await LivePage(socket).get(joined)

    assert (answer["status"], answer["location"]) == (302, table)


async def test_other_addresses_are_left_to_http(site):
    host = Visitor(site.url)
    host.go("/play/friend/")
    async with await host.open_socket("/ws/lobby/") as socket:
        page = LivePage(socket)

        for url in "/admin/login/", "/history/export.json", "/nowhere", "//":
            assert (await page.get(url))["why"] == "unavailable"
        for url in "", "http://cards.test/", "/\n", "/é", 5:
            assert (await page.get(url))["why"] == "bad_message"
        assert (await page.get("/", language="en\r\nHost: x"))["why"] == "bad_message"


async def test_a_screen_is_told_of_a_change_until_it_is_turned_off(site, server):
    host, screen = Visitor(site.url), Visitor(site.url)
    room = host.go("/rooms/")
    screen.get(room + "screen/")
    socket = await screen.open_socket(f"/ws{room}screen/", url=server.url)
    page = LivePage(socket)
    await page.next(room + "screen/")

    Visitor(site.url).go(room + "join/", nickname="Wren")
    async with asyncio.timeout(PATIENCE_S):
        while "Wren" not in await page.next(room + "screen/"):
            pass

    host.go(room + "lock/")
    assert await refusal(Visitor(site.url), f"/ws{room}screen/", url=server.url) == 4403
    assert await refusal(screen, f"/ws{room}", url=server.url) == 4401
    host.go(room + "screens-off/")
    assert await Player(socket, pong=False).close_code() == 4403


async def test_only_a_phone_that_answers_is_there_and_a_removed_one_hears_no_more(site):
    host, awake, locked = (Visitor(site.url) for _ in range(3))
    room = host.go("/rooms/")
    for visitor, name in (awake, "Awake"), (locked, "Locked"):
        visitor.go(room + "join/", nickname=name)
    ours = f"room_id = (SELECT id FROM rooms_room WHERE code = '{room.split('/')[2]}')"
    site.sql(f"UPDATE rooms_member SET seen_at = '2020-01-01' WHERE {ours}")

    silent = Player(await locked.open_socket(f"/ws{room}"), pong=False)
    phone = Player(await awake.open_socket(f"/ws{room}"), pong=False)
    await phone.next("ping")
    await phone.send("pong")

    seen = f"SELECT nickname, id FROM rooms_member WHERE {ours} AND seen_at > '2021-01-01'"
    ((name, member_id),) = await eventually(lambda: site.sql(seen))
    assert name == "Awake"
    host.go(f"{room}players/{member_id}/remove/")
    assert await phone.close_code() == 4403
    await silent.close()
