import csv
import json

import pytest

from games.history.exports import csv_response
from games.models import Match
from games.results import ratings, records
from games.table import commands as c
from tests.site.conftest import Person, download, played, without_name_tags

WIN, DRAW = (0, 0, 0, 0), (0, 1, 0, 1, 0, 1)


def shown(person, **filters):
    runs = person.get("/history/", filters).context["runs"]
    return [(side.opponent, side.outcome, side.score) for run in runs for side in run.sides]


@pytest.fixture
def mixed(mia, leo):
    played(mia, leo, *WIN)
    played(leo, mia, 0, 1, then=c.Resign(1))
    played(mia, leo, *DRAW)
    played(mia, "gentle", *WIN)
    played(mia, Person("Zoë"), 1, then=c.Close())
    played(leo, mia)


def test_every_kind_of_ending_is_shown_as_what_it_is(mixed, mia):
    assert shown(mia) == [
        ("leo", "In play", (0, 0)),
        ("Zoë", "Abandoned", (0, 1)),
        ("Gentle bot", "Won", (4, 0)),
        ("leo", "Draw", (3, 3)),
        ("leo", "Lost", (1, 1)),
        ("leo", "Won", (4, 0)),
    ]
    assert "mia resigned" in without_name_tags(mia.get("/history/"))


def test_a_claimed_match_and_a_void_one_say_so(mia, leo):
    series, game = played(mia, leo)
    game.leave(1)
    game.wait(60_000)
    game.do(c.Claim(0))
    records.save(series.pk, game.table.unsaved)
    assert "Claimed by mia: leo stayed away" in without_name_tags(leo.get("/history/"))

    ratings.void(Match.objects.get())

    assert shown(leo) == [("mia", "Void", (0, 0))]
    assert shown(leo, result="lost") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("filters", "outcomes"),
    [
        ({"opponent": " LEO "}, ["In play", "Draw", "Lost", "Won"]),
        ({"opponent": "ZOË"}, ["Abandoned"]),
        ({"opponent": "z oe"}, ["Abandoned"]),
        ({"result": "Won"}, ["Won", "Won"]),
        ({"result": "lost"}, ["Lost"]),
        ({"result": "drawn"}, ["Draw"]),
        ({"result": "unfinished"}, ["In play", "Abandoned"]),
        ({"against": "bots"}, ["Won"]),
        ({"against": "Gentle"}, ["Won"]),
        ({"against": "fierce"}, []),
        ({"against": "people", "result": "won"}, ["Won"]),
        ({"against": "bots", "opponent": "leo"}, []),
    ],
)
def test_filters(mixed, mia, filters, outcomes):
    assert [outcome for _, outcome, _ in shown(mia, **filters)] == outcomes


def test_opponents_are_a_list_that_shows_the_one_named(mixed, mia, outsider):
    page = mia.get("/history/", {"opponent": "ZOE"}).text

    assert '<option value="Zoë" translate="no" selected>' in page
    assert '<option value="leo" translate="no">' in page
    assert mia.get("/history/", {"opponent": "outsider"}).status_code == 400


def test_a_loss_to_the_bot_is_found_among_the_losses(mia):
    played(mia, "fierce", then=c.Resign(0))

    assert shown(mia, result="lost") == [("Fierce bot", "Lost", (0, 0))]


@pytest.mark.parametrize("filters", [{"opponent": "<b>"}, {"result": "x"}, {"opponent": "a\0"}])
def test_a_filter_that_makes_no_sense_is_explained(mia, filters):
    response = mia.get("/history/", filters)

    assert response.status_code == 400
    assert "errorlist" in response.text
    assert "<b>" not in response.text


def test_a_long_series_is_paged_under_its_whole_score(mia, leo):
    series, game = played(mia, leo, then=c.Resign(0))
    for _ in range(22):
        for command in (c.Rematch(0), c.Rematch(1), c.Resign(1)):
            game.do(command)
    records.save(series.pk, game.table.unsaved)

    [first], [last] = (leo.get("/history/", {"page": n}).context["runs"] for n in ("x", 99))

    assert [side.match.number for side in first.sides + last.sides] == list(range(23, 0, -1))
    assert (len(first.sides), first.score, last.score) == (20, (1, 22), (1, 22))


def test_the_json_has_only_the_players_own_matches_by_seat(client, mia, leo, outsider):
    played(mia, leo, 0, 1, 0, 0, 0)
    played(leo, mia, 1)

    matches = json.loads(download(leo, "/history/export.json"))["matches"]

    assert [match["score"] for match in matches] == [[0, 1], [4, 1]]
    rounds = [(r["number"], r["winner"]) for r in matches[1]["rounds"]]
    assert rounds == list(enumerate([0, 1, 0, 0, 0], 1))
    for stranger in (outsider, client):
        assert json.loads(download(stranger, "/history/export.json")) == {"matches": []}
        assert stranger.get("/history/").context.get("runs", []) == []


def test_the_csv_is_from_the_players_side(mixed, leo):
    rows = list(csv.DictReader(download(leo, "/history/export.csv").splitlines()))

    assert [(r["opponent"], r["result"], r["rounds_won"], r["rounds_lost"]) for r in rows] == [
        ("mia", "In play", "0", "0"),
        ("mia", "Draw", "3", "3"),
        ("mia", "Won", "1", "1"),
        ("mia", "Lost", "0", "4"),
    ]


def test_text_in_a_csv_stays_text(rf):
    cells = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "007", 'a,"b"\n=c', "Zoë", "", -1]

    body = csv_response(rf.get("/"), "x.csv", ["a"], [cells]).getvalue().decode("utf-8-sig")

    [_, row] = csv.reader(body.splitlines(keepends=True))
    assert row == [*(f"'{cell}" for cell in cells[:7]), *cells[7:10], "-1"]
