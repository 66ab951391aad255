"""Choosing house rules, and how matches under them are kept."""

import csv
import json
import re

import pytest

from games.history import profiles
from games.models import Match, Rating, Round, Series
from games.results import rebuilding, records
from games.rules.ruleset import Ruleset
from games.rules.score import Options
from games.table import commands as c
from games.table.state import Phase
from games.table.terms import Level, Terms
from lobby.models import Invite
from tests.site.conftest import befriend, download, played, without_name_tags

WILD = Ruleset(3, same_rank=True, jokers=True)
FORM = {"rounds": "3", "same_rank": "on", "jokers": "on", "handicap": "-12"}


def chosen_line(person):
    return re.search(r'id="chosen-terms">([^<]*)', person.get("/").text)[1]


def rematch(series, game, terms, *winners):
    for seat in (0, 1):
        game.do(c.Rematch(seat, terms))
    records.save(series.pk, game.win_rounds(*winners).table.unsaved)
    series.refresh_from_db()


@pytest.mark.parametrize("route", ["bot", "friend", "anyone", "challenge/{leo}"])
def test_every_way_of_starting_takes_them(mia, leo, route):
    befriend(mia, leo)

    started = mia.post(f"/play/{route.format(leo=leo.user.pk)}/", FORM).url

    if route != "bot":
        page = without_name_tags(leo.get(started))
        for term in ("Best of three", "Doubles", "Jokers", "12 cards"):
            assert term in page
        leo.post(started)
    assert Series.objects.get().options == Options(handicap=-12, rules=WILD)


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ({}, Options()),
        ({"head_start": " Them ", "head_start_cards": "8"}, Options(handicap=8)),
        ({"head_start": "me", "head_start_cards": "8"}, Options(handicap=-8)),
        ({"head_start": "nobody", "head_start_cards": "8"}, Options()),
        ({"rounds": " 1 ", "all_six": "on", "decider": "on"}, Options(rules=Ruleset(1))),
    ],
)
def test_what_the_front_pages_fields_mean(mia, form, options):
    mia.post("/play/bot/", form)

    assert Series.objects.get().options == options


@pytest.mark.parametrize(
    ("form", "problem"),
    [
        ({"rounds": "2"}, "1, 3 or 6 rounds"),
        ({"head_start": "granny"}, "who gets the head start"),
        ({"head_start": "me", "head_start_cards": "13"}, "12 cards at most"),
    ],
)
def test_terms_that_cannot_be_are_explained(mia, form, problem):
    response = mia.post("/play/friend/", form)

    assert (response.status_code, Invite.objects.count()) == (400, 0)
    assert problem in response.text


def test_the_front_page_says_and_remembers_the_terms_but_not_a_lessons(mia, leo):
    assert chosen_line(mia) == "Best of six"

    mia.post("/play/bot/", FORM)
    mia.post("/play/bot/", {"level": "patient", "rounds": "1", "once": "on"})

    assert chosen_line(mia) == "Best of three · Doubles · Jokers · Head start for you: 12 cards"
    assert chosen_line(leo) == "Best of six"
    assert '<li data-rule="jokers">' in mia.get("/how-to-play/").text
    assert '<li data-rule="jokers" hidden>' in leo.get("/how-to-play/").text


@pytest.mark.parametrize(
    ("form", "true", "false"),
    [
        ({}, "is a draw", "the other player with"),
        ({"decider": "on"}, '<span data-rule="decider">', "is a draw"),
        ({"all_six": "on"}, '<span data-rule="all_six">', "Four rounds win"),
        ({"jokers": "on"}, "each start with 21 cards", "20 cards"),
        ({"head_start": "me", "head_start_cards": "3"}, "start with 17 cards", "each start"),
        ({"rounds": "3", "decider": "on"}, '<span data-rule="decider" hidden>', "is a draw"),
    ],
)
def test_how_to_play_is_true_of_the_chosen_terms(mia, form, true, false):
    mia.post("/play/bot/", form)

    page = mia.get("/how-to-play/").text

    assert true in page
    assert false not in page


@pytest.mark.parametrize("rules", [Ruleset(3), Ruleset(same_rank=True), Ruleset(jokers=True)])
def test_only_the_standard_rules_are_rated(mia, leo, rules):
    played(mia, leo, *[0] * rules.rounds_to_win, rules=rules)

    assert (Match.objects.get().winner, Rating.objects.count()) == (0, 0)


def test_every_match_is_in_the_record_and_the_streak_but_bests_are_kept_apart(mia, leo):
    befriend(mia, leo)
    played(mia, leo, 1, 1, 1, 1)
    played(mia, leo, 0, 0, rules=WILD)
    played(mia, leo, 0, rules=Ruleset(1))

    people, _, [variant, _] = profiles.of(mia.user.pk)

    assert (people.record, people.streak, people.fastest) == ((2, 1, 0), 2, None)
    assert (variant.rules, variant.record) == (WILD, (1, 0, 0))
    assert Match.objects.get(pk=variant.fastest.match_id).options.rules == WILD
    [opponent] = mia.get("/history/opponents/").context["opponents"]
    page = mia.get("/profile/")
    among_friends = {place.user: place.record for place in page.context["board"]}
    assert opponent.record == among_friends[leo.user] == (2, 1, 0)
    assert "Best of three · Doubles · Jokers" in page.text


def test_each_match_of_a_series_keeps_the_terms_that_it_was_played_on(mia, leo):
    series, game = played(mia, leo, 0, 0, 0, 0)
    rematch(series, game, Terms(1, jokers=True, handicap=9), 1)
    rematch(series, game, None, 1)
    rematch(series, game, Terms(), 0, 0, 0, 0)

    wild = Options(handicap=9, rules=Ruleset(1, jokers=True))
    matches = series.matches.order_by("number")
    assert [match.options for match in matches] == [Options(), wild, wild, Options()]
    assert [match.ratings.exists() for match in matches] == [True, False, False, True]
    exported = json.loads(download(leo, "/history/export.json"))["matches"][1]
    assert exported["rules"] == {"rounds": 1, "same_rank": False, "jokers": True}
    rows = list(csv.DictReader(download(leo, "/history/export.csv").splitlines()))
    assert [row["head_start"] for row in rows] == ["0", "9", "9", "0"]


def test_a_table_that_is_rebuilt_has_its_latest_terms(mia, leo):
    series, game = played(mia, leo, 0, rules=Ruleset(1))
    rematch(series, game, Terms(3, same_rank=True), 1)

    assert rebuilding.rebuild(series.pk, game.table.opened_at).terms == Terms(3, same_rank=True)


def test_a_bot_goes_by_the_level_that_it_had_in_each_match(mia):
    series, game = played(mia, "casual", 0, 0, 0, 0)
    game.table = game.table.with_seat(1, bot=Level.CASUAL)
    game.do(c.Rematch(0, Terms(level=Level.FIERCE)))
    game.wait_for(Phase.COUNTDOWN)
    records.save(series.pk, game.table.unsaved)
    series.refresh_from_db()

    assert [match.names[1] for match in series.matches.order_by("number")] == [
        "Casual bot",
        "Fierce bot",
    ]
    assert profiles.of(mia.user.pk).bots.by_opponent == {"casual": (1, 0, 0)}
    assert "Match 2" not in mia.get("/history/", {"against": "casual"}).text


def test_the_front_page_offers_the_level_that_a_rematch_moved_on_to(mia):
    mia.post("/play/bot/", {"level": "casual"})
    series, game = played(mia, "casual", 0, 0, 0, 0)
    game.table = game.table.with_seat(1, bot=Level.CASUAL)
    game.do(c.Rematch(0, Terms(level=Level.QUICK)))
    game.wait_for(Phase.COUNTDOWN)
    records.save(series.pk, game.table.unsaved)

    assert mia.get("/").context["level"] == "quick"

    mia.post("/play/bot/", {"level": "casual"})

    assert mia.get("/").context["level"] == "casual"


def test_a_round_with_jokers_is_replayed(mia, leo):
    played(mia, leo, 0, 0, rules=WILD)

    pages = [mia.get(round_.get_absolute_url()).text for round_ in Round.objects.all()]

    assert any("plays a joker" in page for page in pages)
