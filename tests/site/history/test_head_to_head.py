"""Records against players who are not friends, and against bots."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.results import ratings
from games.table import commands as c
from games.views import history
from lobby.accounts.data.deletion import delete_account
from lobby.models import User
from lobby.moderation import blocks
from lobby.moderation.known_players import KnownPlayer
from tests.site.arranged import played_in_room
from tests.site.conftest import Person, played, without_name_tags

PAGE = "/history/opponents/"


def won_by(seat, host, opponent):
    return played(host, opponent, then=c.Resign(1 - seat))[0].matches.get()


def listed(person, **query):
    found = person.get(PAGE, query).context["opponents"]
    return [(each.name, each.record) for each in found]


@pytest.fixture
def rivals(mia, leo):
    for seat, host, opponent in [(0, mia, leo), (1, leo, mia), (0, leo, mia)]:
        won_by(seat, host, opponent)
    played(mia, leo, 0, 1, 0, 1, 0, 1)
    played(mia, leo, then=c.Close())
    ratings.void(won_by(0, mia, leo))
    won_by(1, mia, Person("LuckyOtter1", is_guest=True))
    for seat in (0, 1):
        won_by(seat, mia, "gentle")


def test_every_opponent_is_listed_with_the_most_played_first(rivals, mia, leo, outsider):
    assert listed(mia) == [
        ("leo", (2, 1, 1)),
        ("Gentle bot", (1, 1, 0)),
        ("LuckyOtter1", (0, 1, 0)),
    ]
    assert listed(leo) == [("mia", (1, 2, 1))]
    assert "Finish a match" in outsider.get(PAGE).text


def test_each_line_leads_to_those_matches_under_the_same_record(rivals, mia):
    won_by(0, mia, "fierce")

    for opponent in mia.get(PAGE).context["opponents"]:
        history = mia.get(opponent.matches_url).context
        assert history["opponent"] == opponent
        assert {run.sides[0].opponent for run in history["runs"]} == {opponent.name}


def test_a_match_shows_its_players_their_record_and_staff_none(rivals, mia, leo):
    page = won_by(0, mia, leo).get_absolute_url()

    assert "Won 3, lost 1, drew 1" in mia.get(page).text
    assert "Head-to-head with mia" in without_name_tags(leo.get(page))
    assert "Head-to-head" not in Person("boss", is_staff=True).get(page).text


def test_the_profile_shows_people_who_are_not_friends_unless_blocked(rivals, mia, leo):
    assert "Won 2, lost 1, drew 1" in mia.get("/profile/").text

    blocks.block(mia.user, KnownPlayer.by_name(leo.user))

    page = mia.get("/profile/").text
    assert (">leo<" in page, ">LuckyOtter1<" in page) == (False, True)


def test_deleted_opponents_share_a_line(mia, leo, outsider):
    won_by(0, mia, leo)
    won_by(0, outsider, mia)
    won_by(0, mia, "gentle")
    for gone in (leo, outsider):
        delete_account(gone.user)

    assert listed(mia) == [("Former player", (1, 1, 0)), ("Gentle bot", (1, 0, 0))]
    assert "Former player" in mia.get("/profile/").text
    former = mia.get(PAGE).context["opponents"][0]
    history = mia.get(former.matches_url).context
    assert history["opponent"] == former
    assert [run.sides[0].opponent for run in history["runs"]] == ["Former player"] * 2


def test_history_is_filtered_by_a_guests_nickname(rivals, mia):
    won_by(0, mia, Person("Kind Fox 2", is_guest=True, nickname="Zoë B"))
    [run] = mia.get("/history/", {"opponent": "zoeb"}).context["runs"]
    assert run.sides[0].opponent == "Zoë B"

    won_by(0, mia, Person("Kind Fox 3", is_guest=True, nickname="Zoë B"))
    page = mia.get("/history/", {"opponent": "zoeb"}).text
    assert "More than one player" in page
    assert ">Zoë B (Kind Fox 3)<" in page


def test_history_is_filtered_by_a_nickname_in_a_room_which_ties_it_to_no_account(mia, leo):
    played(mia, leo, 0)
    in_room = played_in_room(leo, mia, 0)

    [run] = mia.get("/history/", {"opponent": " comet"}).context["runs"]

    assert [side.match.series for side in run.sides] == [in_room]
    assert mia.get("/history/", {"opponent": "Pickle"}).status_code == 400


def test_players_go_by_the_name_that_they_show(rivals, mia, monkeypatch):
    monkeypatch.setattr(User, "__str__", lambda user: user.username.upper())

    assert listed(mia)[0] == ("LEO", (2, 1, 1))
    assert '<option value="leo" translate="no">LEO<' in mia.get("/history/").text


def test_a_long_list_is_paged_at_a_fixed_cost(mia, monkeypatch):
    monkeypatch.setattr(history, "OPPONENTS_A_PAGE", 3)
    for number in range(4):
        won_by(0, mia, Person(f"pal {number}"))

    def cost(page):
        with CaptureQueriesContext(connection) as queries:
            return len(listed(mia, page=page)), len(queries)

    mia.get("/")  # A session's first page records its device.
    (first, queries), last = cost("x"), cost(99)
    assert (first, last) == (3, (1, queries))


def test_a_visitor_is_asked_to_sign_in(client):
    assert client.get(PAGE).url == f"/accounts/login/?next={PAGE}"
