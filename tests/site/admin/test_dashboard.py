from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from stats.days import today
from tests.site.admin.conftest import match, staff, table
from tests.site.conftest import Person

STATS = "/admin/stats/"
ALL_TIME = f"{STATS}?start=&end="
INCLUDED = "These figures include simulated players."


def test_it_is_for_staff_who_may_view_matches_and_is_linked_for_them(client, mia):
    for outsider in (client, mia):
        assert outsider.get(STATS).url == f"/admin/login/?next={STATS}"
    helper = staff("view_user")
    assert (helper.get(STATS).status_code, STATS in helper.get("/admin/").text) == (403, False)

    helper.user.delete()
    helper = staff("view_match")
    assert (helper.get(STATS).status_code, STATS in helper.get("/admin/").text) == (200, True)
    assert helper.post(STATS).status_code == 405


def test_it_opens_on_thirty_days_and_an_empty_date_leaves_that_end_open(boss, mia):
    for days_ago in (0, 29, 30, 400):
        match(table(mia, "gentle"), 0, started_at=timezone.now() - timedelta(days=days_ago))

    def matches(query):
        return boss.get(STATS + query).context["report"].matches

    assert (matches(""), matches("?start=&end=")) == (2, 4)
    assert matches(f"?end= {today() - timedelta(days=30)} ") == 2
    assert matches(f"?start={today()}&end={today() + timedelta(days=20)}") == 1


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("start=<b>soon", "“&lt;b&gt;soon”: Enter a real date"),
        ("end=2024-02-30", "Enter a real date"),
        ("start=%00", "Enter a real date"),
        ("start=2024-03-02&end=2024-03-01", "ends before it starts"),
        ("start=0001-01-01", "2000 or later"),
        ("end=9999-12-31", "more than a year away"),
        (f"start={today() + timedelta(days=5)}", "starts in the future"),
    ],
)
def test_a_bad_range_is_explained_and_shows_no_figures(boss, query, complaint):
    response = boss.get(f"{STATS}?{query}")

    assert (response.status_code, "report" in response.context) == (400, False)
    assert complaint in response.text


def test_simulated_players_show_unasked_only_until_someone_really_plays(boss, mia):
    assert "simulated" not in boss.get(ALL_TIME).text
    match(table(Person("made up", is_simulated=True), "gentle", simulated=True), 0)
    assert INCLUDED in boss.get(ALL_TIME).text
    assert INCLUDED not in boss.get(f"{ALL_TIME}&simulated=false").text

    match(table(mia, "gentle"), 0)

    assert "Simulated players are left out." in boss.get(ALL_TIME).text
    assert INCLUDED in boss.get(f"{ALL_TIME}&simulated=false&simulated=on").text


def test_it_links_to_replays_and_its_query_count_does_not_grow(boss):
    def queries(*days):
        for day in days:
            made = match(table(Person(f"p{day}"), "quick"), *[{"reaction_0": 80}] * 3, day=day)
        with CaptureQueriesContext(connection) as captured:
            page = boss.get(ALL_TIME).text
        assert f'href="/history/{made.pk}/3/"' in page
        return len(captured)

    boss.get("/admin/")  # A session's first page records its device.
    assert queries(1) == queries(3, 4, 9)
