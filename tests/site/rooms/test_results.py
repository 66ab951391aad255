import csv
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from lobby.accounts import guests
from lobby.accounts.data.deletion import delete_account
from lobby.accounts.data.export import data_of
from lobby.models import Block
from tests.site.admin.figures import downloaded
from tests.site.conftest import Person, download
from tests.site.moderation.test_alias_crawl import crawl, leaks, secretive
from tests.site.spreadsheets import assert_offers_both

PAGES = ["", "state.json", "screen/", "players/", "results/1/", "results/1/matches.csv"]


def rows(phone, path):
    return list(csv.reader(download(phone, path).splitlines()))


def showing(response):
    return re.findall(r'data-showing="([^"]+)"', response.text)


@pytest.fixture
def boss():
    return Person("boss", is_staff=True, is_superuser=True)


def test_the_spreadsheets_hold_the_results_and_names_stay_text(open_room):
    evening = open_room("007 Zoë").start()
    margin = sum(evening.win("007").rounds.values_list("left_0", "left_1").get())

    standings = rows(evening.host, evening.path + "results/1/standings.csv")
    matches = rows(evening.host, evening.path + "results/1/matches.csv")

    assert standings == [
        ["place", "name", "played", "won", "drawn", "lost", "points", "cards"],
        ["1", "'007", "1", "1", "0", "0", "2", str(margin)],
        ["2", "Zoë", "1", "0", "0", "1", "0", str(-margin)],
    ]
    assert [row[3:5] for row in matches] == [["winner", "outcome"], ["'007", "played"]]


@pytest.mark.parametrize("name", ["standings", "matches"])
def test_each_is_there_for_excel_too_for_those_who_may_see_it(open_room, name):
    evening = open_room("007 Zoë").start()
    evening.win("007")
    evening.do("lock")
    page = evening.path + "results/1/"

    assert_offers_both(evening.host, page, page + name)
    assert Client().get(f"{page}{name}.xlsx").status_code == 403


@pytest.mark.parametrize("seat", [0, 1])
def test_the_cards_of_a_match_are_its_winners(open_room, seat):
    evening = open_room("Ann Bob").start()
    match = evening.win(evening.tables[0].names[seat])

    _, row = rows(evening.host, evening.path + "results/1/matches.csv")

    assert int(row[-1]) == sum(match.rounds.values_list("left_0", "left_1").get()) > 0


def test_a_match_is_in_each_players_history(open_room):
    evening = open_room("Ann Bob").start()
    evening.win("Ann")

    assert "Bob" in evening.phones["Ann"].get("/history/").text
    assert "Ann" in evening.phones["Bob"].get("/history/").text


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["round_robin", "arena", "knockout"])
def test_pages_make_as_many_queries_for_many_as_for_few(open_room, kind):
    def counts(size):
        evening = open_room(" ".join(f"P{n}" for n in range(size)), format=kind).start()
        for table in evening.tables[: size // 4]:
            evening.win(table.names[0])
        player, found = evening.phones[evening.tables[0].names[0]], []
        for phone in evening.host, player:
            for page in PAGES:
                phone.get(evening.path + "state.json")  # Being present is a write, now and then.
                with CaptureQueriesContext(connection) as queries:
                    download(phone, evening.path + page)
                found.append(len(queries))
        return found

    assert counts(4) == counts(8)


@pytest.mark.slow
@pytest.mark.parametrize("is_host", [True, False])
def test_nothing_that_can_be_reached_from_a_room_names_an_account(open_room, mia, is_host):
    hidden = secretive()
    evening = open_room("Cy", host=mia if is_host else hidden)
    evening.join("Ann", hidden)
    evening.join("Bob", mia)
    evening.start().win(evening.tables[0].names[0])
    watched = f"{evening.tables[0].get_absolute_url()}watch/"

    pages = crawl(mia, evening.path + "state.json", watched)

    assert {evening.path + page for page in PAGES} <= pages.keys()
    assert leaks(pages) == []


def test_a_member_can_be_blocked_by_their_nickname(open_room):
    evening = open_room("Ann Bob")
    ann = evening.phones["Ann"]
    page = ann.get(f"{evening.path}players/{evening.member('Bob').pk}/").text

    ann.post(re.search(r'href="(/players/[^"]+)"', page)[1] + "block/")

    assert Block.objects.get().alias == "Bob"
    assert evening.start().tables == []


def test_nobody_is_offered_a_block_of_themselves(open_room):
    evening = open_room("Ann Bob")
    anns_page = f"{evening.path}players/{evening.member('Ann').pk}/"

    assert 'href="/players/' in evening.phones["Bob"].get(anns_page).text
    assert 'href="/players/' not in evening.phones["Ann"].get(anns_page).text


@pytest.mark.slow
def test_the_screens_tables_keep_their_places_and_a_result_stays_for_a_moment(open_room, client):
    evening = open_room(" ".join(f"P{n}" for n in range(16)), format="knockout").start()
    screen = evening.path + "screen/"
    before = showing(client.get(screen))
    assert len(before) == 6

    evening.win(next(table for table in evening.tables if str(table.pk) == before[2]).names[0])
    assert showing(client.get(screen, {"showing": before})) == before
    evening.wait(5)

    after = showing(client.get(screen, {"showing": before}))
    assert [old == new for old, new in zip(before, after, strict=True)].count(False) == 1
    assert before[2] not in after


def test_deleting_an_account_erases_its_nickname_and_keeps_the_others_points(open_room, mia):
    evening = open_room("Bob", host=mia)
    evening.join("Secret", mia)
    evening.start().win("Bob")
    assert data_of(mia.user)["rooms"][0].items() >= {"nickname": "Secret", "host": True}.items()

    delete_account(mia.user)

    assert evening.points == {"Bob": 2, "Former player": 0}
    assert evening.do("again", "Bob").status_code == 302


def test_a_guest_who_only_ran_a_room_keeps_its_results(open_room, clock):
    held, unused = open_room("Ann Bob").start(), open_room("Idle")
    held.win("Ann")

    clock.ahead += timedelta(days=8)
    guests.clear_unused()

    assert held.room.host
    assert not unused.room.host
    assert not unused.room.members.exclude(nickname="")


def test_staff_find_a_room_by_a_nickname_and_close_it(open_room, boss):
    evening, other = open_room("Ann Bob").start(), open_room("Zed")
    listing = "/admin/rooms/room/"

    found = boss.get(listing, {"q": "ann"}).text
    assert (evening.code in found, other.code in found) == (True, False)
    assert f"{evening.path}results/1/" in boss.get(f"{listing}{evening.room.pk}/change/").text
    chosen = {"_selected_action": [evening.room.pk]}
    assert evening.code in boss.post(listing, chosen | {"action": "export_csv"}).getvalue().decode()

    boss.post(listing, chosen | {"action": "close"})

    assert evening.state("Ann")["phase"] == "finished"
    assert Client().get(evening.path).status_code == 404


@pytest.mark.slow
def test_the_dashboard_counts_rooms(open_room, boss):
    open_room("Ann Bob Cy").start().play_out()
    open_room("Di Ed", format="arena").start()

    assert "Rooms in play 1" in downloaded(boss, "/admin/stats/health/", "right-now")
    assert downloaded(boss, "/admin/stats/series/", "rooms") == [
        *("Arena 1 2.0 0", "Round robin 1 3.0 3", "Rooms 2 - -")
    ]


@pytest.mark.slow
def test_the_pages_of_a_large_room_share_a_reading_but_never_miss_a_change(open_room):
    evening = open_room(" ".join(f"P{n}" for n in range(24)), format="arena").start()
    winner = evening.tables[0].names[0]
    evening.wait(0.1)
    with CaptureQueriesContext(connection) as queries:
        evening.state()
        evening.state()
    assert sum("rooms_member" in query["sql"] for query in queries) <= 1

    evening.win(winner)
    evening.wait(0.1)
    assert evening.points[winner] == 2
    evening.do("end")
    assert evening.phase == "finished"


def test_a_phone_that_is_due_is_sent_only_its_call_to_the_table(open_room):
    evening = open_room("Ann Bob").start()

    page = evening.phones["Ann"].get(evening.path, headers={"X-Live": "1"}).text

    assert evening.tables[0].get_absolute_url() in page
    assert "Standings" not in page


@pytest.mark.slow
def test_screens_share_a_drawing_only_in_one_language(open_room):
    screen = open_room(" ".join(f"P{n}" for n in range(24))).path + "screen/"

    def parts(language):
        return Client().get(screen, headers={"X-Live": "1", "Accept-Language": language}).text

    assert "24 players are in" in parts("en")
    assert "24 sind dabei" in parts("de")


@pytest.mark.slow
@pytest.mark.parametrize(("size", "is_short"), [(2, True), (6, True), (8, False), (9, False)])
def test_the_screen_draws_a_bracket_short_only_if_every_round_is(open_room, size, is_short):
    names = " ".join(f"Player{number}" for number in range(size))
    evening = open_room(names, format="knockout").start()

    page = evening.host.get(evening.path + "screen/").text

    assert ("short" in re.search(r'class="bracket ([^"]+)"', page)[1].split()) == is_short
