"""docs/playing/rooms.md states each of these outcomes."""

import pytest
from django.db import IntegrityError, transaction

from games import events
from games.results import ratings
from games.table.results import ClosedBy, Ending
from lobby.models import Block
from rooms.models import Pairing
from rooms.tournaments import director
from tests.site.conftest import PASSWORD

pytestmark = pytest.mark.slow

FORMATS = ["round_robin", "arena", "knockout"]


def block(evening, one, other):
    Block.objects.create(blocker=evening.member(one).user, blocked=evening.member(other).user)


@pytest.mark.parametrize("kind", FORMATS)
def test_two_taps_on_start_and_any_number_of_directors_pair_once(open_room, kind):
    evening = open_room("Ann Bob Cy Di", format=kind).start()
    tables = evening.tables

    evening.start()
    director.direct(evening.room.pk)

    assert evening.tables == tables
    assert Pairing.objects.count() == 2


def test_a_match_is_scored_once_whether_the_timer_or_the_event_comes_first(open_room):
    evening = open_room("Ann Bob", format="arena").start()
    match = evening.win("Ann", tell=False)

    evening.wait(4)
    events.deliver()
    director.match_ended(match)

    assert evening.points == {"Ann": 2, "Bob": 0}
    assert Pairing.objects.count() == 2


def test_the_database_itself_refuses_a_second_meeting(open_room):
    evening = open_room("Ann Bob").start()
    evening.win("Ann")
    again = Pairing.objects.get()
    again.pk = again.series = again.match = None

    with pytest.raises(IntegrityError), transaction.atomic():
        again.save()


def test_one_player_cannot_start(open_room):
    response = open_room("Ann").do("start")

    assert (response.status_code, "It takes two" in response.text) == (409, True)


def test_a_late_joiner_meets_everyone_in_a_round_robin(open_room):
    evening = open_room("Ann Bob").start()

    evening.join("Cy")

    assert sorted(evening.play_out()) == ["Ann Bob", "Ann Cy", "Bob Cy"]


def test_a_late_joiner_is_paired_in_an_arena(open_room):
    evening = open_room("Ann Bob Cy", format="arena").start()

    evening.join("Di")
    evening.wait(2)

    assert evening.table_of("Di")


def test_a_late_joiner_watches_a_knockout_and_plays_in_the_next(open_room):
    evening = open_room("Ann Bob", format="knockout").start()

    evening.join("Cy")

    assert "You can watch it" in evening.page("Cy")
    assert evening.play_out() == ["Ann Bob"]
    evening.do("again")
    assert len(evening.start().play_out()) == 2


@pytest.mark.parametrize("kind", ["round_robin", "arena"])
def test_a_break_frees_the_opponent_at_once_and_costs_no_match(open_room, kind):
    evening = open_room("Ann Bob Cy", format=kind).start()
    resting = evening.tables[0].names[0]

    evening.do("break", resting)
    assert evening.pairs == {" ".join(sorted({"Ann", "Bob", "Cy"} - {resting}))}
    assert sum(evening.points.values()) == 0

    evening.join(resting)
    evening.win(evening.tables[0].names[0])
    assert evening.table_of(resting)


def test_a_match_that_was_dealt_is_played_before_the_break(open_room):
    evening = open_room("Ann Bob", format="arena").start()
    evening.deal(evening.tables[0])

    evening.do("break", "Ann")
    evening.win("Ann")

    assert (evening.points["Ann"], evening.tables) == (2, [])


def test_a_knockout_has_no_breaks(open_room):
    evening = open_room("Ann Bob", format="knockout").start()

    assert "has no breaks" in evening.do("break", "Ann").text
    assert evening.pairs == {"Ann Bob"}


@pytest.mark.parametrize("how", ["break", "asleep"])
def test_with_no_host_a_round_robin_waits_under_a_minute_for_the_last_player(open_room, how):
    evening = open_room("Ann Bob Cy").start()
    evening.asleep.add("host")
    away, other = evening.tables[0].names
    (third,) = {"Ann", "Bob", "Cy"} - {away, other}
    evening.deal(evening.tables[0])
    evening.do("break", away) if how == "break" else evening.asleep.add(away)
    evening.asleep.add(third)
    evening.wait(26)
    evening.win(away)
    evening.wait(26)
    evening.asleep.remove(third)
    evening.wait(2)
    evening.win(other)

    evening.wait(44)
    assert evening.phase == "running"
    evening.wait(10)

    assert evening.phase == "finished"
    assert evening.points == {away: 2, other: 2, third: 2}


def test_someone_who_leaves_keeps_their_results_and_gives_walkovers_at_once(open_room):
    evening = open_room("Ann Bob Cy").start()
    leaver = evening.tables[0].names[0]
    evening.win(leaver)

    evening.do("leave", leaver)
    evening.play_out()

    assert evening.phase == "finished"
    assert [line["played"] for line in evening.state()["standings"]] == [2, 2, 2]
    assert evening.points[leaver] == 2


def test_someone_who_leaves_before_playing_is_as_if_they_never_came(open_room):
    evening = open_room("Ann Bob Cy").start()

    evening.do("leave", "Ann")

    assert evening.play_out() == ["Bob Cy"]
    assert (evening.phase, evening.points) == ("finished", {"Bob": 2, "Cy": 0})


@pytest.mark.parametrize("kind", FORMATS)
def test_leaving_in_the_middle_of_a_match_loses_it(open_room, kind):
    evening = open_room("Ann Bob", format=kind).start()
    (table,) = evening.tables
    evening.deal(table)

    evening.do("leave", "Ann")

    table.refresh_from_db()
    assert table.close_ordered
    assert evening.points == {"Bob": 2, "Ann": 0}


def test_someone_who_never_comes_keeps_only_one_table_waiting(open_room):
    evening = open_room("Ann Bob Cy Di").start()
    evening.asleep |= {"Di", "host"}
    evening.wait(50)

    evening.forfeit("Di")

    assert not any("Di" in pair for pair in evening.play_out())
    assert evening.phase == "finished"
    assert evening.points == {"Ann": 6, "Bob": 4, "Cy": 2, "Di": 0}


def test_a_phone_left_lying_open_goes_on_a_break_until_it_is_tapped(open_room):
    evening = open_room("Ann Bob", format="arena").start()
    evening.asleep.add("host")
    evening.wait(50)
    evening.forfeit("Bob")

    evening.wait(10)
    assert evening.tables == []
    assert "had to wait for you" in evening.page("Bob")

    evening.join("Bob")
    assert evening.pairs == {"Ann Bob"}


def test_a_phone_that_was_off_is_paired_again_when_it_is_back(open_room):
    evening = open_room("Ann Bob", format="arena").start()
    evening.asleep |= {"Bob", "host"}
    evening.wait(50)
    evening.forfeit("Bob")

    evening.asleep.clear()
    evening.wait(2)

    assert evening.pairs == {"Ann Bob"}


def test_if_neither_comes_to_a_knockouts_table_both_are_out(open_room):
    evening = open_room("Ann Bob Cy Di", format="knockout").start()
    empty, other = evening.tables
    evening.win(other.names[0])

    evening.close(empty, ClosedBy.IDLE)
    evening.wait(4)

    assert evening.phase == "finished"
    assert next(iter(evening.points)) == other.names[0]


def test_a_table_that_staff_close_is_opened_again(open_room):
    evening = open_room("Ann Bob").start()
    (table,) = evening.tables

    evening.end(table, None, Ending.ABANDONED)
    evening.close(table, ClosedBy.STAFF)
    evening.wait(4)

    assert evening.pairs == {"Ann Bob"}
    assert evening.tables != [table]


@pytest.mark.parametrize("kind", FORMATS)
def test_two_with_a_block_are_never_paired(open_room, kind):
    evening = open_room("Ann Bob Cy", format=kind, minutes=1)
    block(evening, "Ann", "Bob")
    block(evening, "Cy", "Ann")

    evening.start()
    for _ in range(4):
        assert evening.pairs <= {"Bob Cy"}
        for table in evening.tables:
            evening.win(table.names[0])
        evening.wait(18, step=3)

    assert evening.phase == "finished"


def test_a_block_made_after_the_pairing_calls_that_table_off(open_room):
    evening = open_room("Ann Bob", format="arena").start()

    block(evening, "Ann", "Bob")
    evening.wait(4)

    assert (evening.tables, sum(evening.points.values())) == ([], 0)


def test_when_the_hosts_phone_dies_play_goes_on_and_any_player_can_move_it_on(open_room):
    evening = open_room("Ann Bob Cy")
    evening.asleep.add("host")
    assert evening.do("start", "Ann").status_code == 403

    evening.wait(56, step=8)
    assert "The host is away" in evening.page("Ann")
    evening.do("start", "Ann")
    assert len(evening.play_out()) == 3
    evening.do("again", "Bob")

    assert evening.phase == "gathering"
    assert evening.do("lock", "Ann").status_code == 403
    assert evening.do("lock").status_code == 302


def test_a_guest_who_signs_up_halfway_plays_on_under_the_same_nickname(open_room):
    evening = open_room("Ann Bob Cy").start()
    name = evening.tables[0].names[0]
    evening.win(name)

    evening.phones[name].post(
        "/accounts/signup/", {"username": "realname", "password1": PASSWORD, "guest_games": "keep"}
    )

    assert evening.member(name).user.username == "realname"
    assert len(evening.play_out()) == 2
    assert "realname" not in evening.page()


def test_a_guest_who_signs_in_halfway_keeps_their_place_table_and_room(open_room, mia):
    evening = open_room("Bob")
    evening.join("Ann", evening.host)
    (table,) = evening.start().tables

    evening.host.post(
        "/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"}
    )

    assert (evening.room.host, evening.member("Ann").user) == (mia.user, mia.user)
    assert evening.state("Ann")["table"] == table.get_absolute_url()
    evening.win("Ann")
    assert evening.points == {"Ann": 2, "Bob": 0}


def test_signing_in_to_an_account_that_is_in_the_room_leaves_one_player(open_room, mia):
    evening = open_room("Ann Bob")
    evening.join("Mia", mia)
    evening.start()

    evening.phones["Ann"].post(
        "/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"}
    )

    assert evening.play_out() == ["Bob Mia"]


def test_a_banned_player_has_left(open_room):
    evening = open_room("Ann Bob Cy").start()
    user = evening.member("Ann").user
    user.is_active = False
    user.save()

    evening.wait(4)

    assert evening.play_out() == ["Bob Cy"]


@pytest.mark.parametrize("kind", ["round_robin", "knockout"])
def test_a_voided_match_stops_counting_and_is_played_again(open_room, kind):
    evening = open_room("Ann Bob Cy Di", format=kind).start()
    table = evening.tables[0]

    ratings.void(evening.win(table.names[0]))

    assert sum(evening.points.values()) == 0
    evening.wait(4)
    assert evening.play_out().count(" ".join(sorted(table.names))) == 1
    assert sum(evening.points.values()) == (12 if kind == "round_robin" else 6)


def test_a_match_voided_after_the_end_changes_the_standings_only(open_room):
    evening = open_room("Ann Bob").start()

    ratings.void(evening.win("Ann"))
    evening.wait(4)

    assert (evening.phase, evening.points) == ("finished", {"Ann": 0, "Bob": 0})
    assert ">Void<" in evening.host.get(evening.path + "results/1/").text
