"""Ratings come right after a void, whatever happens while they are being worked out."""

import pytest

from games.models import Match, Rating, StaleRating
from games.results import ratings
from tests.site.conftest import Person
from tests.site.results.test_ratings import beats

pytestmark = pytest.mark.postgresql

GAMES = [(0, 1), (2, 3), (1, 0), (3, 2), (1, 2), (0, 3), (2, 0)]


@pytest.fixture
def people(monkeypatch):
    monkeypatch.setattr(ratings, "ROWS_A_STEP", 4)
    people = [Person(name) for name in ("ada", "ben", "cleo", "dev")]
    for winner, loser in GAMES:
        beats(people[winner], people[loser])
    return people


def mark_void(index):
    assert ratings.mark_void(Match.objects.order_by("pk")[index])


def assert_as_if_rated_afresh():
    standing, expected = {}, []
    for match in Match.objects.counted().order_by("pk"):
        players = (match.series.player_0_id, match.series.player_1_id)
        expected += ratings.rate_pair(match.pk, players, match.winner, standing)

    def figures(rows):
        return [(r.match_id, r.player_id, r.mu, r.sigma, r.matches) for r in rows]

    assert figures(Rating.objects.order_by("pk")) == figures(expected)
    assert not StaleRating.objects.exists()


def test_a_repair_that_dies_halfway_is_finished_by_the_next(people):
    mark_void(0)
    mark_void(4)
    assert ratings.Repair().step()
    beats(people[0], people[1])

    ratings.repair()

    assert_as_if_rated_afresh()


def test_a_match_rated_just_before_the_last_write_is_put_right_too(people, monkeypatch):
    mark_void(5)
    lock = ratings.lock

    def lose_the_lock_to_a_match():
        monkeypatch.setattr(ratings, "lock", lock)
        beats(people[0], people[3])

    monkeypatch.setattr(ratings, "lock", lose_the_lock_to_a_match)
    ratings.repair()

    assert_as_if_rated_afresh()


def test_a_slow_repair_does_not_undo_a_later_void(people):
    mark_void(1)
    slow = ratings.Repair()
    assert slow.step()

    mark_void(0)
    ratings.repair()
    while slow.step():
        pass

    assert_as_if_rated_afresh()
