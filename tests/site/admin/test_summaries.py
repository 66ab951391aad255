"""A stored summary never outlives the facts that it was made from."""

from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from games.models import Round, Series
from games.results import ratings, records
from lobby.accounts import guests
from lobby.accounts.data.deletion import delete_account
from lobby.models import User
from practice.models import Run
from speedsite.ops import unplayed
from stats import jobs
from stats.days import all_time
from stats.models import Bucket, Day, PairDay, Player, PlayerDay
from stats.summaries import day_cache, fingerprints
from tests.site.admin.conftest import at, march, match, table
from tests.site.admin.figures import Figures, downloaded
from tests.site.conftest import PASSWORD, Person, played

pytestmark = pytest.mark.postgresql


def stale():
    return [seen.day.day for batch in day_cache.stale_batches() for seen in batch]


def test_only_the_day_that_changed_is_summarised_again(mia, leo):
    match(table(mia, leo), 0, day=3)
    doomed = match(table(mia, leo), 0, day=8)
    assert (stale(), march().tiles["Matches"], stale()) == ([1, 3, 8], 2, [])

    ratings.void(doomed)

    assert (stale(), march().tiles["Matches"], stale()) == ([8], 1, [])


def test_a_late_result_is_counted(mia, leo):
    series, game = played(mia, leo, 0)
    assert Figures(all_time()).tiles["Rounds"] == 1

    records.save(series.pk, game.win_rounds(0, 0, 0).table.unsaved)

    figures = Figures(all_time())
    assert figures.tiles["Rounds"] == 4
    assert figures["Starting and finishing"]["Matches finished"] == [1, 1]


def test_a_round_that_is_amended_just_after_its_match_is_counted_again(mia, leo):
    match(table(mia, leo), {"flips": 1}, ended_at=timezone.now())
    assert march()["Flips a round"]["Mean"] == 1

    Round.objects.update(flips=2)

    assert march()["Flips a round"]["Mean"] == 2


def test_a_deleted_player_and_a_guest_who_signs_in_stop_counting(mia, leo):
    guest = Person("guest", is_guest=True)
    match(table(mia, leo), 0)
    match(table(guest, "gentle"), 0)
    assert march().tiles["Players"] == 3

    guest.post("/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"})
    assert march().tiles["Players"] == 2

    delete_account(leo.user)
    assert march().tiles["Players"] == 1


def test_a_series_that_runs_past_midnight_is_one_series(mia, leo):
    series = table(mia, leo, closed_at=None)
    first = match(series, 0, started_at=at(5, 23, 55))
    assert (march().tiles["Rematch after a loss"], march().tiles["Matches a sitting"]) == (0, None)

    match(series, 0, started_at=at(6, 0, 1))
    Series.objects.update(closed_at=at(6))
    assert (march().tiles["Rematch after a loss"], march().tiles["Matches a sitting"]) == (50, 2)

    ratings.void(first)
    assert march().tiles["Matches a sitting"] == 1


def test_a_day_whose_matches_are_gone_leaves_nothing(mia, leo):
    match(table(mia, leo), 0)
    assert march().tiles["Matches"] == 1

    Series.objects.all().delete()

    assert march().tiles["Matches"] == 0
    assert not any(model.objects.exists() for model in (Day, Bucket, PlayerDay, PairDay))


@pytest.mark.django_db(transaction=True)
def test_the_chore_summarises_past_days_in_lots(mia, leo, monkeypatch):
    monkeypatch.setattr(day_cache, "BATCH_GAMES", 3)
    for day in (1, 2, 3):
        match(table(mia, leo), 0, day=day)
    assert [len(batch) for batch in day_cache.stale_batches()] == [2, 1]

    async_to_sync(jobs.summarise)()

    assert (stale(), march().tiles["Matches"]) == ([], 3)


def test_old_days_are_grouped_again_only_once_something_in_them_has_changed(mia, leo):
    doomed = match(table(mia, leo), 0)
    stale()
    match(table(mia, leo, created_at=timezone.now()), started_at=timezone.now())
    stale()
    assert fingerprints._marks_of_past.cache_info().misses == 1

    ratings.void(doomed)
    stale()

    assert fingerprints._marks_of_past.cache_info().misses == 2


def test_another_time_zone_moves_the_days(settings, mia, leo):
    match(table(mia, leo), 0, started_at=at(31, 20))
    assert march().tiles["New players"] == 2

    settings.SPEED_TIME_ZONE = "Asia/Tokyo"

    assert march().tiles["New players"] == march().tiles["Matches"] == 0


def test_a_day_that_the_last_release_has_summarised_is_done_again(mia, leo):
    match(table(mia, leo), 0, day=3)
    match(table(mia, leo), 0, day=4)
    march()
    Day.objects.update(fingerprint="1 of 0.2.0")
    PlayerDay.objects.update(first_at=None, last_at=None, first_way="", matches=0)

    assert march().tiles["New players"] == 2
    assert (mia.user.totals.matches, mia.user.totals.first_at) == (2, at(3))


def test_a_guest_who_was_never_dealt_and_signs_in_is_one_person(mia):
    guest = Person("guest", is_guest=True)
    table(guest, "gentle")
    march()

    guest.post("/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"})
    march()

    assert list(Player.objects.values_list("pk", flat=True)) == [mia.user.pk]


def test_a_guest_who_gave_up_on_the_daily_deal_is_not_cleared_out_of_their_week(client):
    client.post("/play/daily/")
    Run.objects.update(started_at=timezone.now(), ended_at=timezone.now())
    Series.objects.update(closed_at=timezone.now())
    User.objects.update(date_joined=timezone.now() - timedelta(days=30))

    assert (guests.clear_unused(), Figures(all_time()).tiles["New players"]) == (0, 1)


def test_a_busy_day_is_counted_once_a_minute_and_at_a_void(boss, mia, leo, monkeypatch):
    def matches_at(minute):
        monkeypatch.setattr(timezone, "now", lambda: at(5, 13, minute))
        return march().tiles["Matches"]

    monkeypatch.setattr(fingerprints, "BUSY_DAY", 2)
    doomed, _ = match(table(mia, leo), 0), match(table(mia, leo), 0)
    assert matches_at(1) == 2

    match(table(mia, leo), 0)

    assert (matches_at(1), matches_at(2)) == (2, 3)
    assert "may be missing" in boss.get("/admin/stats/").text
    ratings.void(doomed)
    assert matches_at(2) == 2


def test_a_newcomer_whose_invite_nobody_took_sat_down_and_went_no_further(boss, client):
    client.post("/play/friend/")

    sat, *rest = downloaded(boss, "/admin/stats/players/", "where-newcomers-drop-out")

    assert sat == "Sat down 1 0 1 0 0 0"
    assert all(line.endswith(" 0 0 0 0 0 0") for line in rest)


def test_clearing_tables_that_were_never_dealt_makes_no_day_of_play_stale(mia, leo):
    match(table(mia, leo), 0, day=1)
    table(mia, "gentle")
    march()

    unplayed.clear_now()

    assert (Series.objects.count(), stale()) == (1, [])
