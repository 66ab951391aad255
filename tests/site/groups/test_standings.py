"""Points, periods, champions and the downloads."""

import csv
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games import events
from games.days import today
from games.models import Series
from games.results import ratings
from games.table.results import Ending
from groups import jobs
from groups.models import Title
from groups.standings import results
from lobby.models import Presence
from practice.daily import deals
from practice.models import Run
from tests.site.conftest import download
from tests.site.groups.conftest import deal, finish, play
from tests.site.rooms.conftest import open_room  # noqa: F401
from tests.site.spreadsheets import sheet_of, typed


def order(club):
    return [(each["place"], each["name"]) for each in club.standings()]


def add_season(club, name="Term", first="2027-03-01", last="2027-03-10", path="seasons"):
    fields = {"name": name, "first_day": first, "last_day": last}
    return club.leader.post(f"{club.path}{path}/", fields)


def rows(club, name, period="all"):
    return list(
        csv.reader(download(club.leader, f"{club.path}{name}.csv?period={period}").splitlines())
    )


def test_standings_list_every_member_best_first(club):
    club.beat("Ann", "Bob")
    club.beat("Cy", "Ann")
    ann = club.user("Ann").pk

    listed = club.standings(by=club["Bob"])

    assert listed[1] == {"id": ann, "name": "Ann", "place": 2, "played": 2, "won": 1, "points": 2}
    assert order(club) == [(1, "Cy"), (2, "Ann"), (3, "Bob"), (None, "Hill")]
    assert "A win is 2 points" in club["Bob"].get(club.path).text


def test_playing_the_weakest_all_day_wins_no_more_than_beating_them_once(club):
    club.beat("Ann", "Cy", times=20)
    club.beat("Bob", "Cy")
    assert order(club)[:2] == [(1, "Ann"), (1, "Bob")]

    club.draw("Bob", "Hill")

    assert club.points() == {"Bob": 3, "Ann": 2, "Hill": 1, "Cy": 0}


def test_the_best_match_of_a_day_scores_and_tomorrow_is_another_day(club):
    club.beat("Bob", "Ann")
    club.draw("Ann", "Bob")
    assert club.points() == {"Bob": 2, "Ann": 1}
    club.beat("Ann", "Bob", handicap=-8)
    assert club.points() == {"Ann": 2, "Bob": 2}

    club.wait(days=1)
    club.beat("Ann", "Bob")

    assert club.points() == {"Ann": 4, "Bob": 2}


def test_only_finished_matches_between_two_members_count(club, outsider):
    ann, bob = club.user("Ann"), club.user("Bob")
    play(club.leader.user, outsider.user, 0)
    finish(deal(ann, bob), None, Ending.ABANDONED)
    deal(ann, bob)
    club.night("Ann Cy").start().forfeit("Cy")
    assert club.points() == {}

    finish(deal(ann, bob), 1, Ending.RESIGNED)

    assert club.points() == {"Bob": 2, "Ann": 0}


def test_any_rooms_match_counts_but_joining_unmasks_no_earlier_one(club, mia, leo, open_room):  # noqa: F811
    def meet(phone, alias):
        room = open_room()
        room.join("Hill", club.leader)
        room.join(alias, phone)
        room.start().win(alias)

    meet(mia, "Zed")
    meet(leo, "Leo")
    club.join(mia)
    club.join(leo)
    assert club.points() == {"leo": 2, "Hill": 0}

    meet(mia, "Zed")

    assert club.points() == {"leo": 2, "mia": 2, "Hill": 0}


def test_periods_turn_at_the_sites_midnight_and_their_champions_stay(club, set_time):
    set_time("2027-03-28 23:59")
    club.beat("Ann", "Bob")
    club.beat("Ann", "Cy")
    set_time("2027-03-29 00:01")
    club.beat("Bob", "Ann")
    assert club.points("week") == {"Bob": 2, "Ann": 0}
    assert club.points(" Month ") == club.points() == {"Ann": 4, "Bob": 2, "Cy": 0}

    set_time("2027-04-01 00:01")
    assert club.points() == {}
    set_time("2027-04-04 23:30")  # The clocks went back that morning.
    club.beat("Cy", "Hill")
    set_time("2027-04-05 00:01")

    assert club.points("all") == {"Ann": 4, "Bob": 2, "Cy": 2, "Hill": 0}
    assert club.titles() == [
        ("week", "2027-03-29", ["Bob", "Cy"]),
        ("month", "2027-03-01", ["Ann"]),
        ("week", "2027-03-22", ["Ann"]),
    ]
    assert club.leader.get(club.path + "standings.json?period=year").status_code == 400


def test_weeks_do_not_push_a_months_champion_off_the_page(club):
    for _ in range(12):
        club.beat("Ann", "Bob")
        club.wait(days=7)
        club.leader.force_login(club.leader.user)

    shown = [each.kind for each in club.leader.get(club.path).context["titles"]]

    assert shown == ["week", "week", "week", "month", "month"]


def test_a_job_crowns_with_nobody_looking(club):
    club.beat("Ann", "Bob")
    assert jobs.groups_behind() == []
    club.wait(days=6)

    for group_id in jobs.groups_behind():
        results.catch_up(group_id)

    assert [each.name for each in Title.objects.get().champions.all()] == ["Ann"]
    assert jobs.groups_behind() == []


def test_a_result_that_is_saved_after_midnight_counts_for_the_week_it_ended_in(club, set_time):
    set_time("2027-03-07 23:59:59")
    finish(deal(club.user("Ann"), club.user("Bob")), 0, tell=False)
    set_time("2027-03-08 00:00:05")
    assert club.titles() == []

    events.deliver()

    assert club.titles() == [("week", "2027-03-01", ["Ann"])]


def test_a_crown_stays_when_people_leave_or_join(club, mia):
    club.beat("Ann", "Bob")
    for name in "Ann", "Bob", "Cy":
        play(mia.user, club.user(name), 0)
    club.wait(days=7)

    club.do_to("Ann", "remove")
    club.join(mia)

    assert club.titles() == [("week", "2027-03-01", ["Ann"])]


@pytest.mark.postgresql
def test_a_void_after_a_crowning_passes_the_crown_on(club):
    first, second = club.beat("Ann", "Bob"), club.beat("Ann", "Cy")
    last = club.beat("Bob", "Cy")
    club.wait(days=7)
    assert club.titles() == [("week", "2027-03-01", ["Ann"])]

    ratings.void(first)
    assert club.titles() == [("week", "2027-03-01", ["Ann", "Bob"])]
    ratings.void(second)
    assert club.titles() == [("week", "2027-03-01", ["Bob"])]
    assert club.points("all") == {"Bob": 2, "Cy": 0}
    ratings.void(last)
    assert club.titles() == []


def test_a_season_has_its_own_standings_and_champion(club, set_time):
    club.beat("Bob", "Ann", times=2)
    for _ in range(2):
        add_season(club, first="2027-03-03")
    season = club.group.seasons.get()
    set_time("2027-03-10 23:00")
    club.beat("Ann", "Bob")
    assert "Term" in club["Ann"].get(club.path).text
    assert club.points(f"season-{season.pk}") == {"Ann": 2, "Bob": 0}

    set_time("2027-03-11 00:30")
    assert ("Term", "2027-03-03", ["Ann"]) in club.titles()

    club.do_to("Ann", "remove")
    add_season(club, "Spring", first="2027-03-03", path=f"seasons/{season.pk}")
    assert ("Spring", "2027-03-03", ["Ann"]) in club.titles()
    add_season(club, "Spring", last="2027-03-20", path=f"seasons/{season.pk}")
    assert [each[0] for each in club.titles()] == ["week"]
    add_season(club, "Opening day", last="2027-03-02")
    assert ("Opening day", "2027-03-01", ["Bob"]) in club.titles()


@pytest.mark.parametrize(
    "wrong", [{"name": " "}, {"first": "soon"}, {"last": "2027-02-01"}, {"last": "9999-12-31"}]
)
def test_a_bad_season_is_refused(club, wrong):
    response = add_season(club, **wrong)

    assert response.status_code == 400
    assert "errorlist" in response.text
    assert not club.group.seasons.exists()


def test_the_daily_board_has_members_only_and_they_can_race_each_other(club, outsider):
    for user, ms in (club.user("Ann"), 9_000), (club.user("Bob"), 8_000), (outsider.user, 1_000):
        table = Series.objects.create(player_0=user, solo=True, closed_at=timezone.now())
        ended = {"started_at": timezone.now(), "ended_at": timezone.now(), "ms": ms, "flips": 1}
        Run.objects.create(series=table, player=user, deal=deals.of_today(), counts=True, **ended)

    assert [name for name, _ in club["Cy"].get(club.path).context["runs"]] == ["Bob", "Ann"]
    assert [str(run.player) for run in club["Cy"].get("/daily/").context["board"]] == ["Bob", "Ann"]
    assert len(outsider.get("/daily/").context["board"]) == 1


def test_a_leader_downloads_attendance_standings_and_results(club):
    club.add("7Up")
    club["Cy"].get(club.path)
    club.beat("Ann", "Bob", handicap=3)
    club.wait(days=7)
    club.draw("Ann", "7Up")
    club["Cy"].get(club.path, headers={"X-Live": "1"})  # Left open since last week.

    assert rows(club, "attendance") == [
        ["name", "role", "days", "2027-03-02", "2027-03-09"],
        ["'7Up", "child", "1", "0", "1"],
        ["Ann", "child", "2", "1", "1"],
        ["Bob", "child", "1", "1", "0"],
        ["Cy", "child", "1", "1", "0"],
        ["Hill", "leader", "0", "0", "0"],
    ]
    assert rows(club, "attendance", "week")[0][3:] == ["2027-03-09"]
    assert rows(club, "standings")[1] == ["1", "Ann", "2", "1", "1", "0", "3"]
    assert [[row[0], *row[2:5], row[-1]] for row in rows(club, "results")] == [
        ["day", "first", "second", "winner", "head_start"],
        ["2027-03-02", "Ann", "Bob", "Ann", "Bob"],
        ["2027-03-09", "Ann", "'7Up", "", ""],
    ]
    for name in "attendance", "standings", "results":
        sheet = sheet_of(club.leader.get(f"{club.path}{name}.xlsx?period=all").getvalue())
        expected = [[c if len(c) == 10 else typed(c) for c in row] for row in rows(club, name)]
        assert [*map(list, sheet.values)] == expected


@pytest.mark.postgresql
def test_pages_make_as_many_queries_for_a_big_busy_group_as_for_a_small_one(club):
    def live_a_week():
        club.night("Ann Bob Cy").start().play_out()
        for member in club.group.members.all():
            expires_at = timezone.now() + timedelta(days=99)
            Presence.objects.get_or_create(
                user=member.user, defaults={"playing": False, "expires_at": expires_at}
            )
            if member.name != "Hill":
                club.beat(member.name, "Hill")
        add_season(club, first=today(), last=today())
        club.wait(days=7)
        club.leader.force_login(club.leader.user)
        club.cards()

    def count():
        paths = ["", "?period=all", "standings.json", "champions/", "evenings/", "members/"]
        found = {}
        for path in [*paths, "door/", "cards/", "settings/", "attendance.csv", "results.xlsx"]:
            club.leader.get(club.path + path)
            with CaptureQueriesContext(connection) as queries:
                club.leader.get(club.path + path).getvalue()
            found[path] = len(queries)
        return found

    live_a_week()
    small = count()
    club.add("\n".join(f"Kid{n}" for n in range(12)))
    live_a_week()
    club._phones.clear()
    live_a_week()

    assert count() == small
