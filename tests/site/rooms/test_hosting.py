import pytest
from django.test import Client

from games import watching
from games.watching import Viewer
from tests.site.conftest import Person, download


def may_watch(phone, table):
    user_id = phone.session.get("_auth_user_id")
    cookies = {name: cookie.value for name, cookie in phone.cookies.items()}
    return watching.may_watch(table, Viewer.of(user_id and int(user_id), cookies))


@pytest.mark.slow
@pytest.mark.parametrize(
    "action",
    ["start", "pause", "resume", "end", "again", "lock", "unlock", "terms"]
    + [f"players/{{}}/{each}" for each in ("rename", "remove", "let-back", "hand-over")],
)
def test_only_the_host_runs_the_room(open_room, client, action):
    evening = open_room("Ann Bob")
    path = f"{evening.path}{action.format(evening.member('Bob').pk)}/"

    for phone in evening.phones["Ann"], client:
        response = phone.post(path, {"nickname": "Zed"})
        assert (response.status_code, "Only the host" in response.text) == (403, True)

    assert (evening.phase, evening.points) == ("gathering", {"Ann": 0, "Bob": 0})


def test_a_host_cannot_reach_into_another_room(open_room):
    mine, theirs = open_room(), open_room("Ann")

    assert mine.do(f"players/{theirs.member('Ann').pk}/remove").status_code == 404


def test_a_new_name_reaches_tables_and_histories_and_cannot_be_changed_back(open_room):
    evening = open_room("Rude Bob").start()
    evening.win("Rude")

    evening.do_to("Rude", "rename", nickname=" Ann ")
    evening.join("Rude")

    assert list(evening.points) == ["Ann", "Bob"]
    assert "Rude" not in download(evening.phones["Bob"], "/history/export.json")


@pytest.mark.slow
def test_a_removed_player_stays_out_until_the_host_allows_them_back(open_room):
    evening = open_room("Ann Bob Cy").start()

    evening.do_to("Ann", "remove")

    assert evening.pairs == {"Bob Cy"}
    assert "The host has removed you" in evening.do("join", "Ann").text
    assert not may_watch(evening.phones["Ann"], evening.tables[0])
    evening.do_to("Ann", "let-back")
    evening.join("Ann")
    assert len(evening.play_out()) == 3


def test_the_host_can_find_a_removed_player_who_was_the_only_one(open_room):
    evening = open_room("Ann")

    evening.do_to("Ann", "remove")

    assert f'href="{evening.path}players/"' in evening.page()
    assert "Removed" in evening.host.get(f"{evening.path}players/").text


def test_a_locked_door_keeps_out_only_newcomers(open_room, client):
    evening = open_room("Ann")
    evening.do("break", "Ann")

    evening.do("lock")

    assert "The door is locked" in client.post(evening.path + "join/").text
    evening.join("Ann")
    evening.join("Mum", evening.host)
    evening.do("unlock")
    evening.join("Bob", client)


@pytest.mark.slow
def test_a_pause_stops_the_clock_and_new_matches_but_not_one_in_play(open_room):
    evening = open_room("Ann Bob Cy Di", format="arena", minutes=1).start()
    dealt, undealt = evening.tables
    evening.deal(dealt)

    evening.do("pause")
    assert evening.tables == [dealt]
    evening.win(dealt.names[0])
    evening.wait(120, step=10)
    assert (evening.phase, evening.tables) == ("running", [])
    assert "The host has paused" in evening.page(undealt.names[0])

    evening.do("resume")
    assert len(evening.tables) == 2
    evening.wait(50, step=10)
    assert evening.phase == "running"


def test_ending_early_calls_off_the_tables_and_keeps_the_standings(open_room):
    evening = open_room("Ann Bob Cy").start()
    evening.win(winner := evening.tables[0].names[0])
    (table,) = evening.tables

    evening.do("end")

    table.refresh_from_db()
    assert (evening.phase, table.close_ordered) == ("finished", True)
    assert next(iter(evening.points.items())) == (winner, 2)


def test_handing_over_moves_every_power(open_room):
    evening = open_room("Ann Bob")

    evening.do_to("Ann", "hand-over")

    assert evening.do("start").status_code == 403
    assert evening.do("start", "Ann").status_code == 302


def test_the_rules_cannot_change_once_it_has_begun(open_room):
    evening = open_room("Ann Bob").start()

    assert "too late" in evening.do("terms", format="arena").text
    assert evening.room.tournaments.get().format == "round_robin"


def test_its_host_members_and_screen_may_watch_and_those_of_another_room_may_not(open_room):
    evening, other = open_room("Ann Bob Cy").start(), open_room("Zed")
    screen, other_screen = Client(), Client()
    screen.get(evening.path + "screen/")
    other_screen.get(other.path + "screen/")
    (table,) = evening.tables

    for phone in evening.host, screen, *evening.phones.values():
        assert may_watch(phone, table)
    for phone in other.host, other.phones["Zed"], other_screen, Person("stranger"):
        assert not may_watch(phone, table)


def test_before_a_start_the_host_sees_who_is_on_a_break(open_room):
    evening = open_room("Ann Bob Cy")
    evening.do("break", "Cy")
    assert evening.page().count("On a break") == 1

    evening.join("Cy")

    assert "On a break" not in evening.page()


def test_the_host_is_told_once_how_many_are_in(open_room):
    assert open_room().page().count("Nobody has joined yet") == 1
    assert open_room("Ann Bob").page().count("2 players are in") == 1
