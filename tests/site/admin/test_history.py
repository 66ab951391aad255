"""Every page, against three weeks in New York whose answers follow from this table.

The clocks go forward on Sunday 10 March 2024, from five hours behind UTC to four. The weeks begin
on the 4th, 11th and 18th, and today is Wednesday the 20th.

| Who | What they did, on which day there                                                     |
|-----|---------------------------------------------------------------------------------------|
| ann | 4: loses to a bot, and wins the rematch. 10: beats bob. 11: loses to bob. 15: no-show |
| bob | A guest. 10 and 11: as above. 19: signs up                                            |
| dee | 5: clears the daily deal as a guest. 12: draws with a bot. The guest then signs in    |
| eve | 6: loses to fay in a room. Later deletes her account                                  |
| fay | A guest. 6: as above. 15: has ann's walkover                                          |
| gus | A guest in a group. 14: walks away from a bot. 18: beats hal                          |
| hal | In that group. 18: as above. 20: gives up on the daily deal                           |
| ivy | A guest. 12: sits down with a bot, is never dealt, and is cleared                     |
| cy  | A guest. 19: plays ann, in a match that is voided                                     |
"""

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from games.models import Match, Series
from games.results import ratings
from groups.people import lifetime
from groups.standings import results
from lobby.accounts.data.deletion import delete_account
from lobby.models import User
from practice.models import DailyDeal, Run
from stats.summaries import day_cache
from tests.site.admin.conftest import match, table
from tests.site.admin.figures import PAGES, counts_linked, downloaded, rows_listed
from tests.site.conftest import PASSWORD, Person

pytestmark = pytest.mark.postgresql

OVERVIEW, PLAYERS, SERIES, *_ = PAGES
IN_A_ROOM = {"one_match": True, "absence_forfeits": True, "uses_aliases": True}


def utc(text):
    """Such as "11 03:30"."""
    return datetime.fromisoformat(f"2024-03-{text}").replace(tzinfo=UTC)


def arrives(name, at, is_guest=False):
    signed_up_at = None if is_guest else utc(at)
    return Person(name, is_guest=is_guest, date_joined=utc(at), signed_up_at=signed_up_at)


def sits(host, opponent, at, **fields):
    return table(
        host, opponent, created_at=utc(at), closed_at=utc(at) + timedelta(hours=1), **fields
    )


def plays(series, *winners, minutes_in=0, **fields):
    at = series.created_at + timedelta(minutes=minutes_in)
    return match(series, *winners, started_at=at, ended_at=at + timedelta(minutes=2), **fields)


def runs(person, at, ms):
    series, when = sits(person, "", at, solo=True, one_match=True), utc(at)
    deal = DailyDeal.objects.create(day=when.date())
    times = {"started_at": when, "ended_at": when}
    Run.objects.create(series=series, player=person.user, deal=deal, counts=True, ms=ms, **times)


@pytest.fixture(params=["counted at the end", "counted as it went"])
def people(request, settings, monkeypatch):
    settings.SPEED_TIME_ZONE = "America/New_York"
    monkeypatch.setattr(timezone, "now", lambda: utc("20 19:00"))
    ann, bob = arrives("ann", "05 04:00"), arrives("bob", "11 03:00", is_guest=True)
    dee, dee_as_guest = arrives("dee", "12 15:00"), arrives("guest", "05 15:00", is_guest=True)
    eve, fay = arrives("eve", "06 15:00"), arrives("fay", "06 15:00", is_guest=True)
    gus, hal = arrives("gus", "11 15:00", is_guest=True), arrives("hal", "11 15:00")
    ivy, cy = arrives("ivy", "12 15:00", is_guest=True), arrives("cy", "19 15:00", is_guest=True)

    with_bot = sits(ann, "gentle", "05 04:30")  # 23:30 on the 4th.
    plays(with_bot, 1, 1)
    plays(with_bot, 0, 0, 0, minutes_in=5)
    runs(dee_as_guest, "05 15:00", ms=60_000)
    plays(sits(eve, fay, "06 15:00", **IN_A_ROOM), 1)
    plays(sits(ann, bob, "11 03:30"), 0, 0)  # 23:30 on the 10th.
    plays(sits(bob, ann, "11 04:30"), 0)  # 00:30 on the 11th, which in winter would be the 10th.
    plays(sits(dee, "casual", "12 15:00"), 0, 1)
    sits(ivy, "gentle", "12 15:00")
    plays(sits(gus, "gentle", "14 15:00"), ending="abandoned", winner=None)
    plays(sits(fay, ann, "15 15:00", **IN_A_ROOM), ending="forfeited", winner=0)
    plays(sits(gus, hal, "18 15:00"), 0)
    doomed = plays(sits(cy, ann, "19 15:00"), 0)
    runs(hal, "20 15:00", ms=None)
    group = lifetime.start(hal.user, "The Halls")
    results.add_earlier(group, group.members.create(user=gus.user))
    group.members.update(joined_at=utc("11 15:00"))

    for change in (
        lambda: ratings.void(doomed),
        lambda: delete_account(eve.user),
        lambda: dee_as_guest.post(
            "/accounts/login/", {"login": "dee", "password": PASSWORD, "guest_games": "keep"}
        ),
        lambda: bob.user.change(is_guest=False, signed_up_at=utc("19 15:00")),
        lambda: call_command("clear_guests", verbosity=0),
    ):
        if request.param == "counted as it went":
            day_cache.refresh()
        change()
    assert not User.objects.filter(username__in=["eve", "guest", "ivy"]).exists()
    return {user.username: user for user in User.objects.all()}


def check_overview(boss):
    totals = downloaded(boss, OVERVIEW, "totals")
    assert [re.sub(r"(?<=[0-9]) [A-Z].*", "", line) for line in totals] == [
        # The 14th to the 20th, the 7th to the 13th, and the change.
        "Players 2 3 -1",  # gus and hal; ann, bob and dee
        "New players 2 1 1",
        "Sign-ups 1 2 -1",  # bob; dee and hal
        "Daily runs 1 0 1",
        "Matches 2 3 -1",
        "By invite 1 2 -1",
        "Against bots 1 1 0",
        "In rooms 0 0 0",
        "In groups 1 0 1",
        "Rounds 1 5 -4",
        "Matches a sitting 1.0 1.0 0.0",
        "Rematch after a loss 0.0 0.0 0.0",
    ]
    assert downloaded(boss, OVERVIEW, "days", start="2024-03-08", end="2024-03-11") == [
        "2024-03-04 1 1 1 0 2 0 2 0 0 5 2.0 100.0",
        "2024-03-05 1 1 0 1 0 0 0 0 0 0 - -",
        "2024-03-06 1 1 0 0 1 0 0 1 0 1 - -",
        *(f"2024-03-0{day} 0 0 0 0 0 0 0 0 0 0 - -" for day in (7, 8, 9)),
        "2024-03-10 2 1 0 0 1 1 0 0 0 2 1.0 0.0",
        "2024-03-11 2 0 1 0 1 1 0 0 0 1 1.0 0.0",
    ]


def check_players(boss):
    days = downloaded(boss, PLAYERS, "new-and-returning-players")
    assert [line.removeprefix("2024-03-") for line in days if not line.endswith("0 0")] == [
        *("04 1 0", "05 1 0", "06 1 0", "10 1 1"),
        *("11 0 2", "12 0 1", "14 1 0", "18 1 1", "20 0 1"),
    ]
    assert downloaded(boss, PLAYERS, "weekly-cohorts") == [
        "2024-03-04 4 0 4 yes",  # ann, bob, dee and fay
        "2024-03-04 4 1 3 yes",
        "2024-03-04 4 2 0 no",
        "2024-03-11 1 0 1 yes",  # gus
        "2024-03-11 1 1 1 no",
        "2024-03-18 1 0 1 no",  # hal
    ]
    assert downloaded(boss, PLAYERS, "where-newcomers-drop-out") == [
        # All. Bot: ann and ivy. Invite: bob and cy. Room: fay. Group: gus and hal. Daily: dee.
        "Sat down 8 2 2 1 2 1",
        "Finished a round 6 1 1 1 2 1",
        "Finished a match 6 1 1 1 2 1",
        "Played a second 3 1 1 0 1 0",
        "Came back another day 5 1 1 0 2 1",
        "Signed up 4 1 1 0 1 1",
    ]


def check_series(boss):
    assert downloaded(boss, SERIES, "longest-rivalries") == ["ann bob 2 2", "gus hal 1 1"]
    assert downloaded(boss, SERIES, "rematches") == [
        "After anyone\u2019s loss 1 4",
        "Two people, after a loss 0 3",
        "Two people, after a draw 0 0",
        "After losing to a bot 1 1",
        "After beating a bot 0 1",
        "After a draw with a bot 0 1",
    ]
    assert downloaded(boss, SERIES, "matches-a-sitting")[-2:] == ["Sittings 6", "Mean 1.17"]


def check_ann(boss, page):
    assert downloaded(boss, page, "activity")[2:5] == [
        "First played 2024-03-05T04:30:00+00:00",
        "Last played 2024-03-11T04:30:00+00:00",
        "Matches 4",
    ]
    assert "4 Mar 2024, 23:30" in boss.get(page).text
    assert downloaded(boss, page, "record") == [
        *("By invite 1 1 0", "In rooms 0 0 0", "Against bots 1 1 0")
    ]
    assert downloaded(boss, page, "most-played-opponents") == ["bob 2 1 1 0"]


@pytest.mark.slow
def test_the_figures(people, boss):
    check_overview(boss)
    check_players(boss)
    check_series(boss)
    check_ann(boss, f"/admin/stats/player/{people['ann'].pk}/")

    def sorted_by(column):
        users = boss.get("/admin/lobby/user/", {"o": column}).context["cl"].result_list
        return [(user.username, user.matches) for user in users]

    assert sorted_by("-2.1")[:4] == [("ann", 4), ("bob", 2), ("gus", 2), ("dee", 1)]
    assert [name for name, _ in sorted_by("-3.1")] == [
        *("hal", "gus", "dee", "ann", "bob", "fay", "boss", "cy")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("people", ["counted at the end"], indirect=True)
def test_each_count_leads_to_a_list_of_as_many_rows(people, boss):
    pages = [*PAGES, f"/admin/stats/player/{people['ann'].pk}/", "/admin/lobby/user/"]
    counts = {url: n for page in pages for url, n in counts_linked(boss.get(page)).items()}

    assert len(counts) > 90
    assert {url: rows_listed(boss, url) for url in counts} == counts


@pytest.mark.parametrize("people", ["counted at the end"], indirect=True)
def test_a_week_that_is_over_stays_as_it_was_when_someone_comes_back(people, boss):
    before = downloaded(boss, PLAYERS, "weekly-cohorts")
    series = Series.objects.create(
        player_0=people["fay"], bot_level="gentle", created_at=utc("20 18:00")
    )
    Match.objects.create(series=series, number=1, started_at=series.created_at)

    after = downloaded(boss, PLAYERS, "weekly-cohorts")

    assert {*after} ^ {*before} == {"2024-03-04 4 2 0 no", "2024-03-04 4 2 1 no"}
    assert boss.get(PLAYERS).text.count("shaded not-over") == 3
