"""The pair's record in a table's state."""

import asyncio
import re

from tests.support.machine import wait_until
from tests.support.players import PASSWORD, Visitor


async def resign(game, seat, record):
    await game.players[seat].send("resign")
    await game.both(phase="over", record=record)


async def test_the_record_runs_on_over_tables_and_follows_a_merge(site, second_site, start_game):
    game = await start_game(site, (None, second_site.url))
    host, friend = game.visitors
    assert game.players[0].state["record"] == [0, 0, 0]
    await resign(game, 0, [0, 1, 0])
    wait_until(lambda: host.matches()[0]["ending"])
    name = await asyncio.to_thread(friend.sign_up)
    await game.close()

    # The next day the friend hosts, from a new phone, as a guest.
    game.visitors = [new_phone := Visitor(site.url), host]
    game.table = host.go(new_phone.go("/play/friend/", rounds=1))
    await game.sit(0, 1)
    await game.both(phase="playing", record=[0, 0, 0])
    await resign(game, 1, [1, 0, 0])
    login = {"login": name, "password": PASSWORD, "guest_games": "keep"}
    await asyncio.to_thread(new_phone.go, "/accounts/login/", **login)

    await game.players[1].until(record=[2, 0, 0], series=[1, 0])
    await game.sit(0)
    for player in game.players:
        await player.send("rematch")
    await game.both(phase="playing", match=2, record=[2, 0, 0])
    await game.flip()
    assert game.players[0].state["record"] == [2, 0, 0]


async def test_a_void_reaches_an_open_table(site, game):
    await resign(game, 0, [0, 1, 0])
    wait_until(lambda: game.visitors[0].matches()[0]["ending"])
    match = re.search(r"/history/(\d+)/", game.visitors[0].get("/history/").text)[1]
    name = (admin := Visitor(site.url)).sign_up()
    site.sql(f"UPDATE lobby_user SET is_staff = 1, is_superuser = 1 WHERE username = '{name}'")

    void = {"action": "void_matches", "_selected_action": match, "confirmed": "yes"}
    await asyncio.to_thread(admin.go, "/admin/games/match/", **void)

    await game.both(record=[0, 0, 0])
