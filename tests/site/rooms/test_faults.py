"""No fault decides anything in a room, and a room where nothing happens costs nothing."""

import sqlite3
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from games.models import Series
from games.results import records
from games.table.results import ClosedBy, Ending, MatchEnded, MatchResult
from realtime.db import outages
from rooms.models import Tournament
from rooms.tournaments import director, faults, jobs
from tests.site.conftest import sqlite_error

pytestmark = pytest.mark.slow

FORMATS = ["round_robin", "arena", "knockout"]
HOUR_S = 3_600


def leave_alone(evening):
    evening.asleep |= {*evening.phones, "host"}


def until_due(evening):
    """As a server that runs all the while, and has nothing to do before."""
    due_in = Tournament.objects.get().due_at - timezone.now()
    evening.wait(due_in.total_seconds() + 0.5, step=24 * HOUR_S)


def time_left():
    return Tournament.objects.get().time_left(timezone.now()).total_seconds()


@pytest.mark.parametrize("code", [sqlite3.SQLITE_FULL, sqlite3.SQLITE_BUSY])
@pytest.mark.django_db(transaction=True)
def test_the_rooms_pages_answer_while_the_database_takes_no_writes(open_room, clock, code):
    def refuse_writes(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            raise sqlite_error(code)
        return execute(sql, *rest)

    evening = open_room("Ann Bob", format="knockout").start()
    table = evening.tables[0].get_absolute_url()
    clock.ahead += timedelta(seconds=11)

    with connection.execute_wrapper(refuse_writes):
        assert table in evening.page("Bob")
        assert evening.state("Ann")["table"] == table
        assert evening.host.get(evening.path).status_code == 200

    assert (outages.seconds_since_full() < HOUR_S) is (code == sqlite3.SQLITE_FULL)


@pytest.mark.parametrize("hours", [3, 24 * 400, -3])
@pytest.mark.parametrize("kind", FORMATS)
def test_matches_go_on_after_a_closed_lid_or_a_jump_of_the_clock(open_room, clock, kind, hours):
    evening = open_room("Ann Bob Cy Di", format=kind).start()
    for table in evening.tables:
        evening.deal(table)
    leave_alone(evening)

    clock.ahead += timedelta(hours=hours)
    assert jobs.due_room_ids() == [evening.room.pk]
    evening.wait(6)

    assert Tournament.objects.get().phase == "running"
    assert Series.objects.open().filter(close_ordered=False).count() == 2
    if kind == "arena":
        assert 590 < time_left() < 600


def test_a_long_match_with_nobody_on_the_rooms_page_goes_on(open_room, monkeypatch):
    monkeypatch.setattr(director, "DESERTED", timedelta(seconds=30))
    evening = open_room("Ann Bob").start()
    evening.deal(evening.tables[0])
    leave_alone(evening)

    evening.wait(40, step=4)

    evening.win("Ann")
    assert evening.points == {"Ann": 2, "Bob": 0}


def test_a_room_is_deserted_only_after_two_hours_in_which_the_site_ran(open_room, clock):
    evening = open_room("Ann Bob").start()
    evening.do("pause")
    leave_alone(evening)

    evening.wait(5 * HOUR_S, step=5 * HOUR_S)  # A closed lid.
    clock.ahead += timedelta(hours=1)
    faults.record_fault()  # A restart.
    until_due(evening)
    assert evening.phase == "running"

    until_due(evening)
    assert evening.phase == "finished"


@pytest.mark.parametrize("is_resting", [False, True])
def test_an_arena_gets_back_even_a_short_fault(open_room, clock, is_resting):
    evening = open_room("Ann Bob", format="arena", minutes=1).start()
    if is_resting:
        evening.do("break", "Ann")
        evening.do("break", "Bob")

    clock.ahead += timedelta(seconds=5)
    faults.record_fault()
    evening.join("Ann")

    assert time_left() == pytest.approx(60, abs=0.1)
    evening.wait(62, step=4)
    assert evening.phase == "finished"


def test_an_arena_that_nobody_is_in_ends_at_its_bell(open_room):
    evening = open_room("Ann Bob", format="arena", minutes=1).start()
    evening.do("break", "Ann")
    leave_alone(evening)

    evening.wait(62, step=4)

    assert evening.phase == "finished"


def test_a_round_robins_wait_starts_again_after_a_fault(open_room):
    evening = open_room("Ann Bob").start()
    evening.do("break", "Ann")
    evening.wait(44, step=4)

    faults.record_fault()

    evening.wait(44, step=4)
    assert evening.phase == "running"
    evening.wait(12, step=4)
    assert evening.phase == "finished"


def test_someone_whom_a_fault_kept_from_being_seen_still_gets_their_walkover(open_room, clock):
    evening = open_room("Ann Bob").start()
    evening.do("break", "Bob")
    evening.join("Cy")
    evening.win("Cy")
    evening.do("break", "Cy")
    evening.join("Bob")
    evening.win("Ann")
    evening.asleep.add("Bob")
    clock.ahead += timedelta(minutes=1)
    faults.record_fault()

    evening.wait(2)
    evening.do("leave", "Cy")
    evening.asleep.clear()
    evening.wait(4)

    assert (evening.phase, evening.points["Bob"]) == ("finished", 2)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_match_that_the_network_cut_off_is_played_again_but_only_once(open_room, kind):
    evening = open_room("Ann Bob", format=kind).start()

    def cut_off():
        (table,) = evening.tables
        evening.deal(table)
        evening.wait(2)
        records.save(table.pk, [MatchEnded(2, 0, 1, MatchResult(None, Ending.ABANDONED))])
        evening.close(table, ClosedBy.IDLE)
        evening.wait(4)

    cut_off()
    assert evening.pairs == {"Ann Bob"}

    cut_off()
    assert evening.pairs == set()


def test_the_host_is_not_gone_for_the_time_that_the_site_was(open_room, clock):
    evening = open_room("Ann Bob")
    evening.asleep.add("host")

    clock.ahead += timedelta(minutes=10)
    faults.record_fault()

    assert evening.do("start", "Ann").status_code == 403
    evening.wait(56, step=8)
    assert evening.do("start", "Ann").status_code == 302


@pytest.mark.parametrize("is_paused", [True, False])
def test_a_paused_or_empty_room_is_not_directed_until_something_changes(open_room, is_paused):
    evening = open_room("Ann Bob").start()
    leave_alone(evening)
    if is_paused:
        evening.do("pause")
    else:
        evening.wait(50, step=5)
        evening.close(evening.tables[0], ClosedBy.IDLE)
        evening.wait(4)
    revision = evening.room.revision

    evening.wait(HOUR_S, step=60)
    assert evening.room.revision == revision

    evening.asleep.clear()
    if is_paused:
        evening.do("resume")
    evening.wait(2)
    assert evening.pairs == {"Ann Bob"}


def test_players_who_came_just_as_the_director_gave_up_wake_it(open_room):
    evening = open_room("Ann Bob").start()
    evening.do("break", "Ann")
    evening.do("break", "Bob")

    evening.room.members.update(status="in")
    evening.wait(2)

    assert evening.pairs == {"Ann Bob"}
