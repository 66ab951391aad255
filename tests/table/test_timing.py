from random import Random

import pytest

from games.table.timing import Link, Measure


def link_with(*round_trips):
    link = Link()
    for trip in round_trips:
        link.pong(link.ping(0), trip)
    return link


@pytest.mark.parametrize(
    ("round_trips", "measure"),
    [
        ([20] * 20, Measure(20, 25)),
        ([20, 30, 40, 90] * 5, Measure(40, 95)),
        ([12, 12, 12, 302] * 5, Measure(12, 17)),
        ([1] * 9 + [400] + [1] * 10, Measure(1, 6)),
        ([900] * 20, Measure(900, 300)),
        ([200] * 40 + [20] * 40, Measure(20, 25)),
    ],
    ids=[
        "steady",
        "jittery",
        "one pong in four delayed",
        "one hiccup",
        "too slow to even out",
        "recovered",
    ],
)
def test_the_allowance_covers_the_links_usual_round_trips(round_trips, measure):
    assert link_with(*round_trips).measure == measure


def test_the_measure_of_a_jittery_link_changes_rarely():
    rng = Random(1)
    link = link_with(*(150 + rng.expovariate(1 / 15) for _ in range(20)))

    changes = [link.pong(link.ping(0), 150 + rng.expovariate(1 / 15)) for _ in range(300)]

    assert len([*filter(None, changes)]) < 15


@pytest.mark.parametrize(
    ("trip", "screen", "measure"),
    [(20, 100, (120, 125)), (20, 10**30, (220, 225)), (20, -50, (20, 25)), (150, 200, (350, 300))],
)
def test_a_screens_delay_is_added_to_the_round_trip_up_to_a_limit(trip, screen, measure):
    link = Link()

    assert link.pong(link.ping(0), trip, screen) == measure


def test_a_delay_that_was_claimed_once_shows_for_ten_pongs():
    link = link_with(*[20] * 20)
    shown = []
    for screen in [100] + [0] * 11:
        link.pong(link.ping(0), 20, screen)
        shown.append(link.measure.round_trip)

    assert shown == [120] * 10 + [20] * 2


def test_a_pong_that_answers_no_ping_or_answers_twice_is_ignored():
    link = link_with(20)

    assert [link.pong(n, 4_000) for n in (1, 2, -1, 10**30)] == [None] * 4
    assert link.measure == Measure(20, 25)


def test_the_backlog_of_a_phone_that_slept_is_ignored():
    assert link_with(20, 20_000, 18_000).measure == Measure(20, 25)


@pytest.mark.parametrize(
    ("at", "stamp"),
    [(950, 950), (5_000, 1_000), (0, 900), (-(10**30), 900)],
    ids=["honest", "in the future", "far in the past", "absurd"],
)
def test_a_stamp_is_clamped(at, stamp):
    assert Link().clamp(at, earliest=900, arrival=1_000) == stamp


def test_a_seats_taps_keep_their_order_when_stamps_run_back():
    link = Link()
    first = link.clamp(990, earliest=900, arrival=1_000)

    assert link.clamp(910, earliest=901, arrival=1_001) == first
