"""Each figure, against a few matches whose answers are worked out here."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.results import ratings
from lobby.friends import presence
from lobby.models import Invite, Presence, User
from stats import report
from stats.measures import Share
from tests.site.admin.conftest import at, march, match, table
from tests.site.conftest import Person

pytestmark = pytest.mark.postgresql

IN_PLAY = {"ending": "", "ended_at": None, "winner": None}
ABANDONED = {"ending": "abandoned", "winner": None}


def bars(histogram):
    return {label.replace("\u2013", "-"): n for label, n in histogram.bars.items() if n}


def raced(*margins):
    entries = [["beaten", 1, 0, "7H", 0, margin] for margin in margins]
    log = {"format": 1, "deck": [], "shares": [20, 20], "entries": [["ask", 0, 0, []], *entries]}
    return {"races": len(margins), "log": log}


def test_live_figures_count_each_player_once_and_not_the_expired(mia, leo, outsider):
    match(table(mia, leo, closed_at=None), **IN_PLAY)
    match(table(mia, "casual", closed_at=None), 0)
    match(table(mia, leo), 0)
    presence.publish("one", {mia.user.pk: uuid4(), leo.user.pk: None, outsider.user.pk: uuid4()})
    presence.publish("two", {mia.user.pk: None})
    Presence.objects.filter(user=outsider.user).update(expires_at=timezone.now())

    assert report.live_now() == report.Live(tables=2, matches=1, online=2, playing=1)


def test_each_day_has_its_sign_ups_players_matches_and_rounds(mia, leo, outsider):
    User.objects.filter(username__in=["mia", "leo"]).update(signed_up_at=at(29, 0))
    match(table(outsider, mia), 0, started_at=at(0, 23, 59))
    match(table(outsider, mia), 0, started_at=at(32, 0))
    match(table(mia, leo), 0, 1, 0, day=29)
    match(table(leo, mia), 0, day=29)
    match(table(mia, "quick"), 1, 1, started_at=at(32, 0) - timedelta(microseconds=1))
    ratings.void(match(table(outsider, mia), 0, day=30))

    figures = march()

    assert {daily.title: list(daily.counts.values()) for daily in figures.daily} == {
        "Sign-ups a day": [2, 0, 0],
        "Active players a day": [2, 0, 1],
        "Matches a day": [2, 0, 1],
        "Rounds a day": [4, 0, 2],
    }
    assert (figures.sign_ups, figures.active_players) == (2, 2)
    assert (figures.matches, figures.rounds) == (3, 6)


def test_guests_who_signed_up_are_a_share_of_those_who_came_as_guests():
    Person("stayed", was_guest=True, date_joined=at(2))
    Person("earlier", was_guest=True, date_joined=at(0))
    Person("direct", date_joined=at(2))
    for name in ("one", "two"):
        Person(name, is_guest=True, date_joined=at(3))

    assert march().guests_signed_up == (1, 3)


def test_staff_are_not_sign_ups(mia):
    Person("helper", is_staff=True, was_guest=True)
    Person("root", is_superuser=True)
    User.objects.update(signed_up_at=at(31), date_joined=at(31))

    figures = march()

    assert (figures.sign_ups, list(figures.daily[0].counts.values())) == (1, [1])
    assert figures.guests_signed_up == (0, 0)


def test_an_invite_is_accepted_by_a_person_and_not_by_a_bot(mia, leo):
    def invite(series=None, **fields):
        taken = {"accepted_at": at(2), "series_id": series.pk} if series else {}
        Invite.objects.create(host=mia.user, **{"created_at": at(2)} | taken | fields)

    invite(table(mia, leo), accepted_by=leo.user)
    invite(table(mia, leo))  # By a player who has since left.
    invite(table(mia, "gentle"))
    invite(cancelled_at=at(2))
    invite(created_at=at(0))

    assert march().invites_accepted == (2, 4)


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

    assert figures.matches_finished == (4, 5)
    assert (figures.rematches_of_people, figures.rematches_of_bots) == ((2, 3), (1, 1))
    assert (bars(figures.series_length), figures.series_length.mean) == ({"1": 1, "3": 1}, 2)


def test_round_length_and_flips_leave_out_claimed_rounds(mia, leo):
    match(
        table(mia, leo),
        {"duration_ms": 14_999, "flips": 2},
        {"duration_ms": 15_000, "flips": 2},
        {"duration_ms": 150_001, "flips": 14},
        {"duration_ms": 40_000, "flips": 1, "won_by": "claim"},
    )

    length, flips = march().round_length, march().flips

    assert (bars(length), length.mean) == ({"0-14": 1, "15-29": 1, "120+": 1}, 60)
    assert (bars(flips), flips.mean) == ({"2": 2, "10+": 1}, 6)


def test_margins_are_of_races_between_people_and_round_trips_of_peoples_seats(mia, leo):
    links = {"round_trip_0": 20, "round_trip_1": 150}
    match(table(mia, leo), raced(3, 24, 25) | links, raced(420), {"races": 1})
    match(table(mia, "fierce"), raced(60) | {"round_trip_0": 10, "round_trip_1": 0})

    margins, trips = march().margins, march().round_trips

    assert (bars(margins), margins.mean) == ({"0-24": 2, "25-49": 1, "200+": 1}, 118)
    assert (bars(trips), trips.mean) == ({"10-24": 2, "100-199": 1}, 60)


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

    assert [gap for gap in march().gaps if gap.rounds.whole] == [
        ("10\u201324 ms", (0, 1), (0, 1)),
        ("100\u2013199 ms", (2, 3), (1 + 3, 7)),
        ("Any", (2, 4), (4, 8)),
    ]


def test_a_shares_interval_is_wilsons():
    assert Share(50, 100).interval == pytest.approx((40.38, 59.62), abs=0.01)
    assert Share(0, 10).interval == pytest.approx((0, 27.75), abs=0.01)
    assert Share().interval is Share().percent is None


def test_house_rules_have_their_own_lines_and_stay_out_of_the_usual_ones(mia, leo):
    match(table(mia, leo), {"duration_ms": 50_000})
    for flips in (1, 2):
        match(table(mia, leo, best_of=3, jokers=True), {"duration_ms": 20_000, "flips": flips})
    match(table(mia, leo), {"duration_ms": 9_000}, own_same_rank=True)

    figures = march()

    assert figures.house_rules == [
        ("Best of three, Jokers", 2, 2, 20, 1.5),
        ("Doubles", 1, 1, 9, 0),
    ]
    assert (figures.matches, figures.flips.size) == (4, 1)


def test_peoples_wins_against_each_bot_are_of_finished_even_matches(mia):
    for level, *rounds in [("gentle", 0), ("gentle", 0), ("gentle", 0, 1), ("fierce", 1)]:
        match(table(mia, level), *rounds)
    match(table(mia, "fierce", handicap=-3), 0)
    match(table(mia, "fierce"), 0, **ABANDONED)
    match(table(mia, "fierce", jokers=True), 0)
    ratings.void(match(table(mia, "quick"), 0))

    assert march().bots == [
        ("Patient", (0, 0), 0),
        ("Gentle", (2, 3), 1),
        ("Casual", (0, 0), 0),
        ("Quick", (0, 0), 0),
        ("Fierce", (0, 1), 0),
    ]


def test_three_implausible_rounds_put_a_player_on_the_list(mia, leo):
    first = match(table(mia, leo), {"reaction_0": 249, "reaction_1": 90}, {"reaction_0": 250})
    match(table(leo, mia), {"reaction_0": 90, "reaction_1": 60}, {"reaction_0": 700})
    match(table(leo, "fierce"), *[{"reaction_1": 10}] * 3)
    assert march().suspects == []

    last = match(table(mia, "gentle"), {"reaction_0": 100}, day=9)
    assert march().suspects == [(mia.user, (3, 4), 60, [first.rounds.first(), last.rounds.get()])]

    ratings.void(last)
    assert march().suspects == []


def test_the_list_of_suspects_never_joins_the_players_days_to_themselves(mia, leo):
    match(table(mia, leo), *[{"reaction_0": 100}] * 3)
    match(table(mia, leo), {"reaction_0": 900}, day=9)
    figures = march()

    with CaptureQueriesContext(connection) as queries:
        [suspect] = figures.suspects

    assert suspect.rounds == (3, 4)
    assert max(query["sql"].count('FROM "stats_playerday"') for query in queries) == 1


def test_simulated_players_count_only_when_asked_for(mia, leo):
    made_up = Person("made up", is_simulated=True, was_guest=True, date_joined=at(2))
    Invite.objects.create(host=made_up.user, created_at=at(2))
    quick = {"reaction_0": 50, "round_trip_0": 20}
    match(table(made_up, "gentle", simulated=True), quick, quick, quick)
    match(table(mia, leo), 0)

    def some_of(figures):
        samples = figures.guests_signed_up, figures.invites_accepted, figures.bots[1].won
        counts = figures.matches, figures.active_players, figures.round_trips.size
        return *counts, len(figures.suspects), *(share.whole for share in samples)

    assert some_of(march()) == (1, 2, 0, 0, 0, 0, 0)
    assert some_of(march(simulated=True)) == (2, 3, 3, 1, 1, 1, 1)


def test_the_audit_shows_races_in_the_wrong_order_and_who_drew_credit(mia, leo):
    wrong = raced(10, 30, -40) | {"misordered": 1, "held_1": 700}
    match(table(mia, leo), wrong, raced(5) | {"held_0": 20, "held_1": 100})

    assert march().misordered == Share(1, 4)
    assert march().held_links == [(leo.user, 800), (mia.user, 20)]
