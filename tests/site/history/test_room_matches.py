"""A room's match in a player's history, figures and exports."""

import csv
import json

import pytest

from games.history import even_up, profiles
from games.models import Match, Rating, Round
from games.results import ratings
from games.table import commands as c
from tests.site.arranged import ROOM, no_show, played_in_room
from tests.site.conftest import download, played, without_name_tags


def rows_of(person):
    return list(csv.DictReader(download(person, "/history/export.csv").splitlines()))


def test_it_is_marked_and_leads_back_to_the_room(mia, leo):
    match = played_in_room(mia, leo, 0, 0, 0, 0).matches.get()

    for path in ("/history/", match.get_absolute_url()):
        page = mia.get(path).text
        assert "In a room" in page
        assert f'href="{ROOM}"' in page
    [row], [data] = rows_of(leo), json.loads(download(leo, "/history/export.json"))["matches"]
    assert (row["opponent"], row["result"], row["in_room"]) == ("Comet", "Lost", "True")
    assert (data["players"], data["room"]) == (["Comet", "Pickle"], ROOM)


def test_an_ordinary_match_is_not(mia, leo):
    played(mia, leo, 0)

    assert "In a room" not in mia.get("/history/").text
    assert rows_of(mia)[0]["in_room"] == "False"


def test_it_counts_in_the_players_own_figures_and_is_not_rated(mia, leo):
    played_in_room(mia, leo, 0, 0, 0, 0)

    assert profiles.of(mia.user.pk).people.record == (1, 0, 0)
    assert not Rating.objects.exists()


def test_a_walkover_says_who_did_not_play_and_shows_no_score(mia, leo):
    match = no_show(mia, leo).matches.get()

    for person, result in ((mia, "Won"), (leo, "Lost")):
        for path in ("/history/", match.get_absolute_url()):
            page = without_name_tags(person.get(path))
            assert "Pickle didn\N{RIGHT SINGLE QUOTATION MARK}t play" in page
            assert "0\N{EN DASH}0" not in page
        [row] = rows_of(person)
        assert (row["result"], row["ending"], row["rounds_won"]) == (result, "forfeited", "0")


def test_a_walkover_neither_adds_to_a_streak_nor_ends_one(mia, leo):
    played(mia, leo, 1, 1, 1, 1)
    no_show(mia, leo)

    assert profiles.of(mia.user.pk).people.results == [False]
    assert profiles.of(leo.user.pk).people.results == [True]


@pytest.mark.parametrize("in_room", [True, False])
def test_other_forfeits_count(mia, leo, in_room):
    if in_room:
        played_in_room(mia, leo, 0, then=c.Resign(1))
    else:
        played(mia, leo, then=c.Resign(1))
    Match.objects.update(ending="forfeited")

    assert not Match.objects.get().is_walkover
    assert profiles.of(mia.user.pk).people.results == [True]


def test_a_rooms_head_start_comes_from_every_round_that_the_two_have_played(mia, leo):
    ids = (mia.user.pk, leo.user.pk)
    played(mia, leo, 0)
    played_in_room(leo, mia, 1)
    assert even_up.between(*ids) is None

    last = played_in_room(mia, leo, 0, then=c.Resign(1))
    Round.objects.filter(winner=0).update(left_1=7)
    Round.objects.filter(winner=1).update(left_0=7)

    assert (even_up.between(*ids), even_up.between(*ids[::-1])) == (6, -6)
    ratings.void(last.matches.get())
    assert even_up.between(*ids) is None


def test_no_offer_to_even_it_up_comes_from_a_rooms_match(mia, leo):
    match = played_in_room(mia, leo, 0, 0, 0, 0).matches.get()
    Round.objects.update(left_1=7)

    assert even_up.after(match) is None
    assert even_up.instead_of(0, mia.user.pk, leo.user.pk) is None
