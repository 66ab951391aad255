"""Each figure, against matches whose answers are worked out here."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.history import profiles
from games.models import Match, Round
from games.results import ratings
from games.rules.ruleset import Ruleset
from games.table import commands as c
from tests.site.conftest import Person, befriend, played

pytestmark = pytest.mark.postgresql


def match(host, opponent, winner, *rounds, **options):
    """A match that seat `winner` won by resignation, with these columns on its rounds."""
    winners = [columns.pop("winner", 0) for columns in rounds]
    series, _ = played(host, opponent, *winners, then=c.Resign(1 - winner), **options)
    for number, columns in enumerate(rounds, 1):
        Round.objects.filter(match__series=series, number=number).update(**columns)
    return series.matches.get()


def against_people(person):
    return profiles.of(person.user.pk).people


def test_the_record_and_streaks_skip_what_was_abandoned_or_voided(mia, leo):
    for winner in (0, 0, 0, 1, 0):
        match(mia, leo, winner)
    played(mia, leo, 0, 1, 0, 1, 0, 1)
    match(leo, mia, 1)
    played(mia, leo, then=c.Close())
    ratings.void(match(mia, leo, 1))
    match(mia, leo, 0)

    mine, theirs = against_people(mia), against_people(leo)

    assert (mine.record, mine.streak, mine.best_streak) == ((6, 1, 1), 2, 3)
    assert (theirs.record, theirs.streak, theirs.best_streak) == ((1, 6, 1), 0, 1)


def test_the_fastest_round_is_one_won_on_cards_with_no_handicap(mia, leo):
    match(mia, leo, 0, {"duration_ms": 40_000}, {"duration_ms": 9_000, "winner": 1})
    match(mia, leo, 0, {"duration_ms": 5_000}, handicap=-5)
    match(mia, leo, 0, {"duration_ms": 6_000, "won_by": "claim"})
    match(leo, mia, 0, {"duration_ms": 31_000, "winner": 1})

    assert against_people(mia).fastest.duration_ms == 31_000


def test_races_are_counted_from_either_seat(mia, leo):
    match(mia, leo, 0, {"races": 5, "races_won_0": 4})
    match(leo, mia, 0, {"races": 3, "races_won_0": 1})

    assert (against_people(mia).races_won, against_people(mia).races) == (4 + 2, 8)


def test_reaction_time_is_the_median_of_the_matches_medians_and_has_a_trend(mia, leo):
    match(mia, leo, 0, {"reaction_0": 1_000}, {"reaction_0": 1_400}, {"reaction_0": None})
    match(leo, mia, 0, {"reaction_0": 50, "reaction_1": 1_000})
    match(mia, leo, 0)
    match(mia, leo, 0, {"reaction_0": 900})
    match(mia, leo, 0, {"reaction_0": 700})

    figures = against_people(mia)

    assert figures.reactions == [1_200, 1_000, 900, 700]
    assert (figures.reaction, figures.reaction_change) == (950, 800 - 1_100)
    assert "quicker lately" in mia.get("/profile/").text


@pytest.mark.parametrize("reactions", [(900, 900, 904, 904), (900, 700, 500)])
def test_a_change_too_small_or_too_early_to_tell_is_left_out(mia, leo, reactions):
    for ms in reactions:
        match(mia, leo, 0, {"reaction_0": ms})

    assert "lately" not in mia.get("/profile/").text


def test_a_new_rating_is_called_provisional_in_words(mia, leo):
    befriend(mia, leo)
    won = match(mia, leo, 0)
    points = won.ratings.get(player=mia.user).points

    for path in ("/profile/", won.get_absolute_url()):
        page = mia.get(path).text
        assert re.search(rf"{points}\D+>provisional<", page)
        assert f"{points}?" not in page


def test_a_saved_round_holds_each_seats_reaction_time(mia, leo):
    played(mia, leo, 0)  # Seat 0 moves every 500 ms, and seat 1 plays no card.

    assert list(Round.objects.values_list("reaction_0", "reaction_1")) == [(500, None)]


def test_bots_are_counted_apart_and_by_level(mia, leo):
    match(mia, leo, 1)
    for level, winner in [("gentle", 0), ("fierce", 1), ("gentle", 0)]:
        match(mia, level, winner)

    context = mia.get("/profile/").context

    assert (context["people"].record, context["bots"].record) == ((0, 1, 0), (2, 1, 0))
    assert context["bots"].by_level == {"gentle": (2, 0, 0), "fierce": (0, 1, 0)}


def test_a_new_guest_has_an_empty_profile_and_a_visitor_signs_in(client):
    assert "No finished matches yet" in Person("guest", is_guest=True).get("/profile/").text
    assert client.get("/profile/").url == "/accounts/login/?next=/profile/"


PAGES = ["/", "/friends/", "/alerts/", "/profile/", "/history/", "/history/{}/", "/history/{}/1/"]
DOWNLOADS = ["/history/export.csv", "/history/export.json"]


@pytest.mark.slow
def test_no_pages_query_count_grows_with_its_rows(mia):
    def add_rows(name, winners):
        friend, stranger = Person(f"pal {name}"), Person(f"met {name}")
        befriend(mia, friend)
        friend.post(f"/play/challenge/{mia.user.pk}/")
        stranger.post("/friends/request/", {"name": "mia"})
        stranger.post("/play/anyone/")
        mia.post("/play/friend/")
        played(mia, "casual", 0, then=c.Resign(1))
        played(stranger, mia, 1)
        played(friend, mia, *winners, then=c.Resign(0))

    def queries(page):
        path = page.format(Match.objects.latest("pk").pk)
        mia.get("/profile/")  # Reads the messages, and lets the coach catch up.
        mia.get("/friends/")  # Makes a friend link.
        with CaptureQueriesContext(connection) as captured:
            response = mia.get(path)
            assert (response.status_code, bool(response.getvalue())) == (200, True)
        return len(captured)

    add_rows("a", [1])
    few = {page: queries(page) for page in PAGES + DOWNLOADS}
    for name in "cde":
        add_rows(name, [1, 0, 1, 0])

    assert {page: queries(page) for page in few} == few


def test_the_rating_chart_begins_where_everyone_does(mia, leo):
    played(mia, leo, 0, 0, 0, 0)

    start, after = mia.get("/profile/").context["rating_chart"].series["Rating"]

    assert start == (0, 1_000)
    assert after == (1, ratings.latest([mia.user.pk])[mia.user.pk].points)


@pytest.mark.parametrize(
    ("opponent", "offer"), [("casual", "Play a friend"), ("leo", "Play the bot")]
)
def test_house_rules_against_one_kind_of_opponent_leave_the_others_offer(mia, leo, opponent, offer):
    played(mia, leo if opponent == "leo" else opponent, 0, rules=Ruleset(rounds=1))

    page = mia.get("/profile/").text

    assert (page.count("Of those, with house rules"), offer in page) == (1, True)
