"""Each figure, against a few matches whose answers are worked out here."""

from datetime import UTC, date, timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.days import day_of
from games.models import Match
from games.results import ratings
from lobby.friends import presence
from lobby.models import Invite, Presence, User
from stats.days import ONE_DAY, DayOf, Span, start_of
from stats.pages import fairness
from stats.pages.cells import Share, Value
from tests.site.admin.conftest import at, march, match, table
from tests.site.admin.figures import counts_linked, downloaded, rows_listed
from tests.site.conftest import Person

pytestmark = pytest.mark.postgresql

SUSPECTS = "Implausibly quick players"
IN_PLAY = {"ending": "", "ended_at": None, "winner": None}
ABANDONED = {"ending": "abandoned", "winner": None}


def raced(*margins):
    entries = [["beaten", 1, 0, "7H", 0, margin] for margin in margins]
    log = {"format": 1, "deck": [], "shares": [20, 20], "entries": [["ask", 0, 0, []], *entries]}
    return {"races": len(margins), "log": log}


def test_live_figures_count_each_player_once_and_not_the_expired(boss, mia, leo, outsider):
    match(table(mia, leo, closed_at=None), **IN_PLAY)
    match(table(mia, "casual", closed_at=None), 0)
    match(table(mia, leo), 0)
    presence.publish("one", {mia.user.pk: uuid4(), leo.user.pk: None, outsider.user.pk: uuid4()})
    presence.publish("two", {mia.user.pk: None})
    Presence.objects.filter(user=outsider.user).update(expires_at=timezone.now())

    assert downloaded(boss, "/admin/stats/health/", "right-now") == [
        *("Players online 2", "Players at a table 1", "Open tables 2"),
        *("Matches in play 1", "Rooms in play 0"),
    ]


@pytest.mark.parametrize(
    ("zone", "day"),
    [
        ("UTC", date(2024, 3, 31)),
        ("Asia/Kathmandu", date(2024, 3, 31)),
        ("Europe/London", date(2024, 10, 27)),
        ("Australia/Lord_Howe", date(2024, 4, 7)),
        ("America/Santiago", date(2024, 4, 6)),  # These two change their clocks at midnight.
        ("America/Havana", date(2024, 3, 10)),
    ],
)
def test_sql_finds_the_same_day_as_python(settings, mia, zone, day):
    settings.SPEED_TIME_ZONE = zone
    span, series = Span(day - ONE_DAY, day + ONE_DAY), table(mia, "gentle")
    quarters = [
        start_of(span.first).astimezone(UTC) + timedelta(minutes=15 * n) for n in range(1, 280)
    ]
    moments = [each - timedelta(microseconds=early) for each in quarters for early in (0, 1)]
    Match.objects.bulk_create(
        Match(series=series, number=number, started_at=moment, ended_at=moment, ending="played")
        for number, moment in enumerate(moments)
    )

    found = dict(Match.objects.values_list("started_at", DayOf("started_at", span)))

    assert found == {moment: day_of(moment) for moment in moments}


def test_staff_are_not_sign_ups(mia):
    Person("helper", is_staff=True)
    Person("root", is_superuser=True)
    User.objects.update(signed_up_at=at(31))

    assert march().tiles["Sign-ups"] == 1


def test_an_invite_is_accepted_by_a_person_and_not_by_a_bot(mia, leo):
    def invite(series=None, **fields):
        taken = {"accepted_at": at(2), "series_id": series.pk} if series else {}
        Invite.objects.create(host=mia.user, **{"created_at": at(2)} | taken | fields)

    invite(table(mia, leo), accepted_by=leo.user)
    invite(table(mia, leo))  # By a player who has since left.
    invite(table(mia, "gentle"))
    invite(cancelled_at=at(2))
    invite(created_at=at(0))

    assert march()["Starting and finishing"]["Invites accepted"] == [2, 4]


def test_matches_finished_rematches_and_series_length(mia, leo):
    three = table(mia, leo)
    match(three, 0)
    match(three, ending="resigned", winner=1)
    match(three, **ABANDONED)
    match(table(leo, mia), 0, 1)
    still_open = table(mia, "casual", closed_at=None)
    match(still_open, 0)
    match(still_open, **IN_PLAY)
    ratings.void(match(table(mia, leo), 0))

    figures = march()

    assert figures["Starting and finishing"] == {"Matches finished": [4, 5]}
    assert figures["Rematches"] == {
        "After anyone\u2019s loss": [2, 2],
        "Two people, after a loss": [2, 2],
        "Two people, after a draw": [0, 1],
        "After beating a bot": [1, 1],
    }
    assert figures["Matches a sitting"] == {"1": 1, "3": 1, "Sittings": 2, "Mean": 2}


def test_round_length_and_flips_leave_out_claimed_rounds(mia, leo):
    match(
        table(mia, leo),
        {"duration_ms": 14_999, "flips": 2},
        {"duration_ms": 15_000, "flips": 2},
        {"duration_ms": 150_001, "flips": 14},
        {"duration_ms": 40_000, "flips": 1, "won_by": "claim"},
    )

    figures = march()

    assert figures["Round length"] == {"0-14": 1, "15-29": 1, "120+": 1, "Rounds": 3, "Mean": 60}
    assert figures["Flips a round"] == {"2": 2, "10+": 1, "Rounds": 3, "Mean": 6}


def test_margins_are_of_races_between_people_and_round_trips_of_peoples_seats(mia, leo):
    links = {"round_trip_0": 20, "round_trip_1": 150}
    match(table(mia, leo), raced(3, 24, 25) | links, raced(420), {"races": 1})
    match(table(mia, "fierce"), raced(60) | {"round_trip_0": 10, "round_trip_1": 0})

    figures = march()

    assert figures["Race margins"] == {"0-24": 2, "25-49": 1, "200+": 1, "Races": 4, "Mean": 118}
    assert figures["Round trips"] == {"10-24": 2, "100-199": 1, "Measurements": 3, "Mean": 60}


def test_the_slower_links_share_is_by_gap_from_either_seat(mia, leo):
    def round_(first, second, winner, races=0, won_0=0, **more):
        links = {"round_trip_0": first, "round_trip_1": second}
        return links | {"winner": winner, "races": races, "races_won_0": won_0} | more

    match(
        table(mia, leo),
        round_(150, 20, 0, races=3, won_0=1),
        round_(20, 120, 0, races=4, won_0=1),
        round_(10, 209, 1),
        round_(30, 20, 1, races=1),
        round_(20, 20, 0, races=1),
        round_(None, 20, 0),
        round_(150, 20, 0, won_by="claim"),
    )
    match(table(mia, leo, handicap=2), round_(150, 20, 0))
    match(table(mia, "quick"), round_(150, 0, 0))

    assert march()["The slower link\u2019s share of wins"] == {
        "10-24 ms": [0, 1, 0, 1],
        "100-199 ms": [2, 3, 1 + 3, 7],
        "Any": [2, 4, 4, 8],
    }


def test_a_shares_interval_is_wilsons():
    assert Share(Value(50), Value(100)).interval == pytest.approx((40.38, 59.62), abs=0.01)
    assert Share(Value(0), Value(10)).interval == pytest.approx((0, 27.75), abs=0.01)
    assert "%" not in Share(Value(0), Value(0), with_interval=True).html


def test_house_rules_have_their_own_lines_and_stay_out_of_the_usual_ones(mia, leo):
    match(table(mia, leo), {"duration_ms": 50_000})
    for flips in (1, 2):
        match(table(mia, leo, best_of=3, jokers=True), {"duration_ms": 20_000, "flips": flips})
    match(table(mia, leo), {"duration_ms": 9_000}, own_same_rank=True)

    figures = march()

    assert figures["House rules"] == {"Best of three, Jokers": [2, 20, 1.5], "Doubles": [1, 9, 0]}
    assert (figures.tiles["Matches"], figures["Flips a round"]["Rounds"]) == (4, 1)


def test_peoples_wins_against_each_bot_are_of_finished_even_matches(mia):
    for level, *rounds in [("gentle", 0), ("gentle", 0), ("gentle", 0, 1), ("fierce", 1)]:
        match(table(mia, level), *rounds)
    match(table(mia, "fierce", handicap=-3), 0)
    match(table(mia, "fierce"), 0, **ABANDONED)
    match(table(mia, "fierce", jokers=True), 0)
    ratings.void(match(table(mia, "quick"), 0))

    assert march()["People against each bot"] == {"Gentle": [2, 3, 1], "Fierce": [0, 1, 0]}


def test_three_implausible_rounds_put_a_player_on_the_list(mia, leo):
    first = match(table(mia, leo), {"reaction_0": 249, "reaction_1": 90}, {"reaction_0": 250})
    match(table(leo, mia), {"reaction_0": 90, "reaction_1": 60}, {"reaction_0": 700})
    match(table(leo, "fierce"), *[{"reaction_1": 10}] * 3)
    assert march()[SUSPECTS] == {}

    last = match(table(mia, "gentle"), {"reaction_0": 100}, day=9)
    assert march()[SUSPECTS] == {"mia": [3, 4, 60]}
    [[*_, replays]] = march().panels[SUSPECTS].rows
    assert replays.urls == {"First": f"/history/{first.pk}/1/", "Latest": f"/history/{last.pk}/1/"}

    ratings.void(last)
    assert march()[SUSPECTS] == {}


def test_the_list_of_suspects_never_joins_the_players_days_to_themselves(mia, leo):
    match(table(mia, leo), *[{"reaction_0": 100}] * 3)
    match(table(mia, leo), {"reaction_0": 900}, day=9)
    figures = march()

    with CaptureQueriesContext(connection) as queries:
        [suspect] = fairness.suspects(figures.links).sheet().rows

    assert suspect == ["mia", 3, 4, 100]
    assert max(query["sql"].count('FROM "stats_playerday"') for query in queries) == 1


def test_simulated_players_count_only_when_asked_for(mia, leo):
    made_up = Person("made up", is_simulated=True, was_guest=True, date_joined=at(2))
    Invite.objects.create(host=made_up.user, created_at=at(2))
    quick = {"reaction_0": 50, "round_trip_0": 20}
    match(table(made_up, "gentle", simulated=True), quick, quick, quick)
    match(table(mia, leo), 0)

    def some_of(figures):
        titles = "Round trips", "People against each bot", "Starting and finishing", SUSPECTS
        counts = (figures.tiles[title] for title in ("Matches", "Players", "New players"))
        return *counts, *(len(figures[title]) for title in titles)

    assert some_of(march()) == (1, 2, 2, 0, 0, 1, 0)
    assert some_of(march(simulated=True)) == (2, 3, 3, 3, 1, 2, 1)


def test_races_in_the_wrong_order_and_credit_are_shown_with_their_rounds(boss, mia, leo):
    wrong = raced(10, 30, -40) | {"misordered": 1, "held_1": 700}
    quick = {"reaction_0": 90, "round_trip_0": 20, "round_trip_1": 90}
    match(table(mia, leo), wrong | quick, raced(5) | {"held_0": 20, "held_1": 100}, quick, quick)

    assert march()["Races put in the wrong order"] == {
        "Races between people": [1, 4],
        "Rounds with a race": [1, 2],
    }
    assert march()["Credit drawn"] == {"leo": 800, "mia": 20}
    assert rows_listed(boss, march().panels["Credit drawn"].rows[0][1].url) == 2
    counts = counts_linked(boss.get("/admin/stats/fairness/?start="))
    assert sorted(counts.values()) == [1, 2, 3, 3, 3, 3]
    assert {url: rows_listed(boss, url) for url in counts} == counts
