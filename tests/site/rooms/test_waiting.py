"""Locked phones and breaks: nobody loses unawares, and a host who is there decides."""

import re

import pytest
from django.test import Client

from rooms.tournaments import jobs
from tests.site.conftest import without_name_tags

pytestmark = pytest.mark.slow


def shown(evening, name=None, page=""):
    phone = Client() if page == "screen/" else evening.phones.get(name, evening.host)
    return without_name_tags(phone.get(evening.path + page))


def do_tables_wait(evening):
    return jobs._direct(evening.room.pk)[1]


def seconds_left(page):
    return int(re.search(r'data-ms-left="(\d+)"', page)[1]) / 1000


def with_a_locked_phone(open_room, kind):
    """Ann is at the table, and Bob is not."""
    evening = open_room("Ann Bob", format=kind).start()
    evening.asleep |= {"Ann", "Bob"}
    evening.sit("Ann")
    return evening


@pytest.mark.parametrize("kind", ["round_robin", "arena", "knockout"])
def test_the_host_and_the_big_screen_see_who_is_late_and_the_host_can_call_it(open_room, kind):
    evening = with_a_locked_phone(open_room, kind)
    assert "Waiting for:" not in shown(evening)

    evening.wait(14)
    assert do_tables_wait(evening)
    assert "Waiting for: Bob" in shown(evening, page="screen/")
    assert "Give Ann the win" in shown(evening)
    assert evening.do(f"players/{evening.member('Bob').pk}/stop-waiting", "Ann").status_code == 403
    evening.do_to("Bob", "stop-waiting")
    evening.do_to("Bob", "stop-waiting")

    assert evening.points == {"Ann": 2, "Bob": 0}
    assert "You lost 1 match by not playing" in shown(evening, "Bob")


def test_calling_one_match_gives_away_no_other(open_room):
    evening = open_room("Ann Bob Cy Di").start()
    evening.asleep.add("Di")
    evening.sit(evening.opponent_of("Di"))
    evening.wait(14)

    evening.do_to("Di", "stop-waiting")
    evening.play_out()

    assert evening.phase == "running"
    assert "Wait longer" in shown(evening)


def test_a_knockout_whose_phones_have_all_locked_names_who_is_next(open_room):
    evening = open_room("Ann Bob", format="knockout").start()
    evening.do("pause")
    evening.asleep |= {"Ann", "Bob"}
    evening.wait(30)

    evening.do("resume")

    assert "Waiting for: Ann, Bob" in shown(evening, page="screen/")


def test_calling_it_does_nothing_once_the_cards_are_dealt(open_room):
    evening = with_a_locked_phone(open_room, "knockout")
    evening.wait(14)
    evening.deal(evening.tables[0])

    evening.do_to("Bob", "stop-waiting")

    assert evening.pairs == {"Ann Bob"}


def test_if_neither_has_come_the_host_can_go_on_without_both(open_room):
    evening = open_room("Ann Bob", format="knockout").start()
    evening.wait(14)

    evening.do_to("Bob", "stop-waiting")
    evening.wait(4)

    assert "Nobody won the final" in shown(evening)


def test_a_host_who_leaves_their_own_table_to_call_it_wins(open_room):
    evening = open_room("Bob", format="knockout")
    evening.join("Mum", evening.host)
    evening.start().wait(14)

    assert "data-asks" in shown(evening)
    evening.do_to("Bob", "stop-waiting")

    assert evening.points == {"Mum": 2, "Bob": 0}


def test_a_host_who_is_playing_is_there_and_one_whose_phone_has_locked_is_not(open_room):
    evening = open_room("Bob Cy Di", format="knockout")
    evening.join("Mum", evening.host)
    evening.start().asleep |= {"host", "Mum"}

    evening.wait(30)
    assert not do_tables_wait(evening)

    evening.deal(evening.table_of("Mum"))
    assert do_tables_wait(evening)


def test_wait_longer_outlasts_the_hosts_own_phone(open_room):
    evening = with_a_locked_phone(open_room, "knockout")
    evening.wait(52)

    evening.do("wait")
    assert "data-asks" not in shown(evening)
    assert 119 < seconds_left(shown(evening, page="screen/")) <= 120
    evening.asleep.add("host")

    evening.wait(117, step=3)
    assert do_tables_wait(evening)
    evening.wait(4)
    assert not do_tables_wait(evening)


def test_an_arena_goes_on_without_a_locked_phone_and_nobody_loses(open_room):
    evening = with_a_locked_phone(open_room, "arena")

    evening.wait(54)
    assert (evening.tables, evening.points) == ([], {"Ann": 0, "Bob": 0})
    assert re.search(r"Waiting for: Bob\s*<", shown(evening, page="screen/"))

    evening.asleep.clear()
    evening.wait(2)
    assert evening.pairs == {"Ann Bob"}


@pytest.fixture
def one_match_left(open_room):
    """A round robin in which only Bob and Cy have yet to meet, with Bob on a break."""
    evening = open_room("Ann Bob").start()
    evening.deal(evening.tables[0])
    evening.join("Cy")
    evening.do("break", "Bob")
    evening.win("Ann")
    evening.win("Ann")
    return evening


def test_a_break_runs_out_with_a_countdown_on_every_screen(one_match_left):
    evening = one_match_left
    evening.wait(20)

    assert "Everyone is waiting for you" in shown(evening, "Bob", "results/1/")
    for name, page in ("Bob", ""), ("Cy", ""), (None, ""), (None, "screen/"):
        assert 29 < seconds_left(shown(evening, name, page)) <= 30
    evening.wait(32)
    assert (evening.phase, evening.points["Cy"]) == ("finished", 2)


def test_a_locked_phone_still_gets_its_walkover_from_someone_who_leaves(one_match_left):
    evening = one_match_left
    evening.asleep.add("Cy")
    evening.wait(30)

    evening.do("leave", "Bob")

    assert (evening.phase, evening.points["Cy"]) == ("finished", 2)


def test_a_break_ends_with_its_tournament(one_match_left):
    one_match_left.do("end")

    one_match_left.do("again")

    assert len(one_match_left.start().play_out()) == 3


@pytest.mark.parametrize("then", ["wakes", "is called", "host goes"])
def test_a_round_robin_waits_for_a_locked_phone_while_the_host_is_there(one_match_left, then):
    evening = one_match_left
    evening.asleep.add("Bob")

    evening.wait(120, step=3)
    assert evening.phase == "running"
    assert "Waiting for: Bob" in shown(evening, page="screen/")

    if then == "wakes":
        evening.join("Bob")
        evening.win("Bob")
    elif then == "is called":
        evening.do_to("Bob", "stop-waiting")
    else:
        evening.asleep.add("host")
        evening.wait(54)
    assert (evening.phase, evening.points["Cy"]) == ("finished", 0 if then == "wakes" else 2)
