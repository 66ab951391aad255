import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.days import today
from stats import views
from stats.summaries import day_cache
from tests.site.admin.conftest import match, staff, table
from tests.site.admin.figures import PAGES, counts_linked
from tests.site.conftest import Person

STATS = "/admin/stats/"
ALL_TIME = f"{STATS}?start=&end="
INCLUDED = "These figures include simulated players"


def test_they_are_for_staff_who_may_view_matches_and_are_linked_for_them(client, mia):
    def seen_by(person):
        front_page = person.get("/admin/").text
        return {(person.get(page).status_code, f'"{page}"' in front_page) for page in PAGES}

    for outsider in (client, mia):
        assert [outsider.get(page).url for page in PAGES] == [
            f"/admin/login/?next={page}" for page in PAGES
        ]
    helper = staff("view_user")
    assert seen_by(helper) == {(403, False)}

    helper.user.delete()
    helper = staff("view_match")
    assert seen_by(helper) == {(200, True)}
    assert {helper.post(page).status_code for page in PAGES} == {405}


def test_a_count_is_a_link_only_to_a_list_that_the_reader_may_open(mia, leo):
    match(table(mia, leo), 0)
    helper = staff("view_match")

    pages = [helper.get(f"{page}?start=") for page in PAGES]

    lists = {url.partition("?")[0] for page in pages for url in counts_linked(page)}
    assert lists == {"/admin/games/match/"}
    assert not any("/stats/player/" in page.text for page in pages)


def test_it_opens_on_a_week_and_an_empty_date_leaves_that_end_open(boss, mia):
    for days_ago in (0, 6, 7, 14, 400):
        match(table(mia, "gentle"), 0, started_at=timezone.now() - timedelta(days=days_ago))

    def matches(query):
        tile = boss.get(STATS + query).context["overview"].tiles[4]
        return tile.now.value, tile.before and f"{tile.change} {tile.before.value}"

    assert (matches(""), matches("?start=&end=")) == ((2, "+1 from 1"), (5, None))
    assert matches(f"?end= {today() - timedelta(days=7)} ") == (3, None)
    assert matches(f"?start={today()}&end={today() + timedelta(days=20)}") == (1, "+1 from 0")


@pytest.mark.slow
def test_every_download_that_a_page_offers_works_and_names_stay_text(boss, mia):
    odd = Person("=1+1<b>")
    match(table(mia, odd), 0, started_at=timezone.now())
    pages = {page: boss.get(page).text for page in (*PAGES, f"{STATS}player/{mia.user.pk}/")}
    offered = [
        page + html.unescape(query)
        for page, text in pages.items()
        for query in re.findall(r'href="([?]download=[^"]+)"', text)
    ]

    files = {url: boss.get(url).getvalue() for url in offered}

    assert len(files) >= 40
    assert all(
        data.startswith(b"PK" if "xlsx" in url else b"\xef\xbb") for url, data in files.items()
    )
    assert b"mia,'=1+1<b>,1" in files[f"{STATS}series/?download=longest-rivalries.csv"]
    assert not any("1<b>" in text for text in pages.values())
    assert {boss.get(f"{STATS}?download={bad}").status_code for bad in ("", "days", "x.csv")} == {
        404
    }


@pytest.mark.parametrize(
    "query",
    [
        *(
            "figure=nothing",
            "figure=players",
            "figure=matches&start=soon",
            "figure=matches&key=%00",
        ),
        *("figure=dealt", "figure=dealt&key=mia", f"figure=dealt&key={10**30}", "key=bot"),
    ],
)
def test_a_bad_link_leads_back_to_the_whole_list(boss, query):
    assert boss.get(f"/admin/games/match/?{query}").url == "/admin/games/match/?e=1"


def test_a_figures_list_says_what_it_is_and_keeps_to_it_through_a_search(boss, mia, leo):
    for _ in range(2):
        series = table(mia, leo)
        match(series, 0)
        match(series, 1)
    match(table(mia, "gentle"), 0)
    counts = counts_linked(boss.get(f"{STATS}series/?start="))

    def searched(part):
        page = boss.get(next(url for url in counts if part in url))
        hidden = re.findall(
            r'type="hidden" name="(figure|key|start|end|simulated)" value="([^"]*)"', page.text
        )
        found = boss.get("/admin/games/match/", dict(hidden) | {"q": "mia"}).context["cl"]
        return re.search("From the stats: (.*), up to", page.text)[1], found.result_count

    assert searched("figure=pair") == ("Finished matches between mia and leo", 4)
    assert searched("key=invite+won+again%2Cinvite+lost+again&") == (
        "Finished matches, and whether another followed (invite, again)",
        2,
    )


def test_a_long_history_is_counted_over_several_loads_and_never_shown_in_part(
    boss, mia, monkeypatch
):
    monkeypatch.setattr(day_cache, "BATCH_GAMES", 1)
    monkeypatch.setattr(views, "COUNT_FOR_S", 0)
    for day in (1, 2, 3):
        match(table(mia, "gentle"), 0, day=day)

    *waits, page = (boss.get(ALL_TIME) for _ in range(3))

    assert [(each.status_code, each["Refresh"], each.context["days_left"]) for each in waits] == [
        *((202, "1", 2), (202, "1", 1))
    ]
    assert page.context["overview"].tiles[4].now.value == 3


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

    assert (response.status_code, "overview" in response.context) == (400, False)
    assert complaint in response.text


def test_simulated_players_show_unasked_only_until_someone_really_plays(boss, mia):
    assert "imulated players" not in boss.get(ALL_TIME).text
    match(table(Person("made up", is_simulated=True), "gentle", simulated=True), 0)
    assert INCLUDED in boss.get(ALL_TIME).text
    assert INCLUDED not in boss.get(f"{ALL_TIME}&simulated=false").text

    match(table(mia, "gentle"), 0)

    assert "Simulated players are left out." in boss.get(ALL_TIME).text
    assert INCLUDED in boss.get(f"{ALL_TIME}&simulated=false&simulated=on").text


@pytest.mark.slow
def test_no_pages_query_count_grows(boss, mia):
    def queries(*days):
        for day in days:
            match(table(Person(f"p{day}"), mia), *[{"reaction_0": 80, "held_0": 9}] * 3, day=day)
        day_cache.refresh()
        with CaptureQueriesContext(connection) as captured:
            for page in (*PAGES, f"{STATS}player/{mia.user.pk}/"):
                assert boss.get(f"{page}?start=").status_code == 200
        return len(captured)

    boss.get("/admin/")  # A session's first page records its device.
    assert queries(4) == queries(5, 12, 19)
