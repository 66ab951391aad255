"""The lobby against real servers: news between processes, and presses at the same moment."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.machine import wait_until
from tests.support.players import Player, Visitor, eventually


def together(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [future.result() for future in [pool.submit(call) for call in calls]]


def two_friends(site):
    pair = Visitor(site.url), Visitor(site.url)
    for visitor in pair:
        visitor.name = visitor.sign_up()
        [(visitor.id,)] = site.sql(f"SELECT id FROM lobby_user WHERE username = '{visitor.name}'")
    together(
        *(lambda a=a, b=b: a.go("/friends/request/", name=b.name) for a, b in (pair, pair[::-1]))
    )
    return pair


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def either_site(request):
    return request.getfixturevalue("site" if request.param == "SQLite" else "postgres_site")


def test_of_people_who_press_join_together_one_gets_the_seat(either_site):
    guests = [Visitor(either_site.url) for _ in range(4)]
    for _ in range(5):
        invite = Visitor(either_site.url).go("/play/friend/")

        responses = together(*(lambda g=guest, i=invite: g.post(i) for guest in guests))

        assert sorted(response.status_code for response in responses) == [302, 410, 410, 410]


def test_two_who_missed_each_other_and_press_play_together_get_one_table(either_site):
    pair = Visitor(either_site.url), Visitor(either_site.url)
    link = pair[0].go("/play/friend/")
    table = pair[1].go(link)
    for _ in range(3):
        either_site.sql(
            "UPDATE games_series SET closed_at = created_at, closed_by = 'idle' "
            f"WHERE id IN (SELECT series_id FROM lobby_invite WHERE code = '{link.split('/')[2]}')"
        )

        tables = together(*(lambda each=each: each.go(link) for each in pair))

        assert tables[0] == tables[1] != table
        table = tables[0]


def test_friends_who_challenge_each_other_together_get_one_table(either_site):
    for _ in range(3):
        pair = two_friends(either_site)

        pages = together(
            *(lambda a=a, b=b: a.go(f"/play/challenge/{b.id}/") for a, b in (pair, pair[::-1]))
        )

        tables = {
            each.get(page).headers["location"] for each, page in zip(pair, pages, strict=True)
        }
        assert len(tables) == 1
        count = (
            f"SELECT count(*) FROM games_series WHERE player_0_id IN ({pair[0].id}, {pair[1].id})"
        )
        assert either_site.sql(count) == [(1,)]


def test_of_people_who_tap_play_anyone_together_each_gets_one_table(either_site):
    people = [Visitor(either_site.url) for _ in range(6)]

    pages = together(*(lambda each=each: each.go("/play/anyone/") for each in people))

    def table_of(person, page):
        return page if page.startswith("/t/") else person.get(page).headers.get("location")

    tables = [
        wait_until(lambda pair=pair: table_of(*pair)) for pair in zip(people, pages, strict=True)
    ]
    assert sorted(Counter(tables).values()) == [2, 2, 2]


async def test_waiting_for_anyone_is_news_to_nobody_else_and_ends_with_the_page(site):
    waiter, bystander = Visitor(site.url), Visitor(site.url)
    bystander.go("/play/bot/")
    news = Player(await bystander.open_socket("/ws/lobby/"))
    await news.next("changed")

    place = waiter.go("/play/anyone/")
    page = await waiter.open_socket("/ws/lobby/")
    own = f"FROM lobby_invite WHERE code = '{place.split('/')[2]}'"
    await eventually(
        lambda: site.sql(f"SELECT 1 FROM lobby_presence WHERE user_id = (SELECT host_id {own})")
    )
    await page.close()
    await eventually(lambda: site.sql(f"SELECT seen_at {own}") == [(None,)])

    assert len(news.received("changed")) == 1
    waiting_room = bystander.go("/play/anyone/")
    assert "Nobody else is waiting" in bystander.get(waiting_room).text
    for visitor, invite in ((waiter, place), (bystander, waiting_room)):
        visitor.go(f"{invite}cancel/")
    await news.close()


async def test_a_friend_on_another_process_is_seen_to_come_play_and_go(site, second_site, seat):
    mia, leo = two_friends(site)
    news = Player(await mia.open_socket("/ws/lobby/"))

    async def told_until(condition):
        heard = 0
        while True:
            await news.next("changed", since=heard)
            heard = len(news.messages)
            if condition((await asyncio.to_thread(mia.get, "/")).text):
                return

    lobby = await leo.open_socket("/ws/lobby/", url=second_site.url)
    await told_until(lambda page: ">Online<" in page)
    table = await seat(leo, leo.go("/play/bot/"), url=second_site.url, ready=False)
    await told_until(lambda page: ">Playing<" in page)
    await asyncio.gather(lobby.close(), table.close())
    await told_until(lambda page: ">Playing<" not in page and ">Online<" not in page)
    await news.close()


async def test_a_block_stops_rematch_offers_both_ways(site, seat):
    mia, leo = two_friends(site)
    table = leo.go(mia.go("/play/friend/"))
    players = [await seat(mia, table), await seat(leo, table)]
    await players[0].until(phase="playing")
    await players[0].send("resign")
    await players[1].until(phase="over")

    mia.go("/friends/block/", name=leo.name)

    for player in players:
        await player.send("rematch")
        assert (await player.next("error"))["why"] == "no_rematch"
        assert player.state["rematch"] == [False, False]


async def test_table_options_are_kept_through_a_series(site, start_game):
    game = await start_game(site, handicap="-4")
    await game.players[0].send("resign")
    await game.both(phase="over")

    for player in game.players:
        await player.send("rematch")

    await game.both(phase="playing", match=2, left=[16, 24])
