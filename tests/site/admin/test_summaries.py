"""A stored summary never outlives the facts that it was made from."""

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from games.models import Round, Series
from games.results import ratings, records
from lobby.accounts.data.deletion import delete_account
from stats import day_cache, jobs
from stats.days import all_time
from stats.models import Bucket, Day, PlayerDay
from stats.report import Report
from tests.site.admin.conftest import MARCH, at, march, match, table
from tests.site.conftest import PASSWORD, Person, played

pytestmark = pytest.mark.postgresql


def stale():
    return [seen.day.day for batch in day_cache.stale_batches(MARCH) for seen in batch]


def test_only_the_day_that_changed_is_summarised_again(mia, leo):
    match(table(mia, leo), 0, day=3)
    doomed = match(table(mia, leo), 0, day=8)
    assert (stale(), march().matches, stale()) == ([3, 8], 2, [])

    ratings.void(doomed)

    assert (stale(), march().matches, stale()) == ([8], 1, [])


def test_a_late_result_is_counted(mia, leo):
    series, game = played(mia, leo, 0)
    assert Report(all_time(), simulated=False).rounds == 1

    records.save(series.pk, game.win_rounds(0, 0, 0).table.unsaved)

    figures = Report(all_time(), simulated=False)
    assert (figures.rounds, figures.matches_finished) == (4, (1, 1))


def test_a_round_that_is_amended_just_after_its_match_is_counted_again(mia, leo):
    match(table(mia, leo), {"flips": 1}, ended_at=timezone.now())
    assert march().flips.mean == 1

    Round.objects.update(flips=2)

    assert march().flips.mean == 2


def test_a_deleted_player_and_a_guest_who_signs_in_stop_counting(mia, leo):
    guest = Person("guest", is_guest=True)
    match(table(mia, leo), 0)
    match(table(guest, "gentle"), 0)
    assert march().active_players == 3

    guest.post("/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"})
    assert march().active_players == 2

    delete_account(leo.user)
    assert march().active_players == 1


def test_a_series_that_runs_past_midnight_is_one_series(mia, leo):
    series = table(mia, leo, closed_at=None)
    first = match(series, 0, started_at=at(5, 23, 55))
    assert (march().rematches_of_people, march().series_length.size) == ((0, 1), 0)

    match(series, 0, started_at=at(6, 0, 1))
    Series.objects.update(closed_at=at(6))
    assert (march().rematches_of_people, march().series_length.mean) == ((1, 2), 2)

    ratings.void(first)
    assert march().series_length.mean == 1


def test_a_day_whose_matches_are_gone_leaves_nothing(mia, leo):
    match(table(mia, leo), 0)
    assert march().matches == 1

    Series.objects.all().delete()

    assert march().matches == 0
    assert not any(model.objects.exists() for model in (Day, Bucket, PlayerDay))


@pytest.mark.django_db(transaction=True)
def test_the_chore_summarises_past_days_in_lots(mia, leo, monkeypatch):
    monkeypatch.setattr(day_cache, "BATCH_MATCHES", 2)
    for day in (1, 2, 3):
        match(table(mia, leo), 0, day=day)
    assert [len(batch) for batch in day_cache.stale_batches(MARCH)] == [2, 1]

    async_to_sync(jobs.summarise_past_days)()

    assert (stale(), march().matches) == ([], 3)
