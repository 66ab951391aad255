"""What the hourly upkeep deletes, and what it must leave."""

from datetime import timedelta
from io import StringIO

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.core.management import call_command
from django.utils import timezone

from games.history import stored_totals
from games.models import Series
from games.series.opening import open_table
from games.table.results import ClosedBy
from games.table.terms import Level
from lobby.models import Invite
from practice.models import Run
from realtime import db
from rooms.models import Pairing, Room, Tournament
from speedsite.ops import unplayed
from tests.site.conftest import played


@pytest.fixture
def clear_after(clock, monkeypatch):
    def on_the_tests_thread(function, *arguments):
        return sync_to_async(function)(*arguments)

    def clear(days):
        Series.objects.open().update(closed_at=timezone.now(), closed_by=ClosedBy.IDLE)
        clock.ahead += timedelta(days=days)
        async_to_sync(unplayed.clear)()

    monkeypatch.setattr(db, "read", on_the_tests_thread)
    monkeypatch.setattr(db, "write", on_the_tests_thread)
    monkeypatch.setattr(unplayed, "FOUND_AT_ONCE", 3)
    monkeypatch.setattr(unplayed, "TABLES_AT_ONCE", 2)
    return clear


def test_tables_with_no_deal_go_after_a_week(mia, leo, clear_after):
    kept, _ = played(mia, "gentle", 0)
    for _ in range(stored_totals.MAX_UNSUMMED):
        open_table(mia.user.pk, Level.GENTLE)
    open_table(mia.user.pk, leo.user.pk)

    clear_after(days=6)
    assert Series.objects.count() == stored_totals.MAX_UNSUMMED + 2
    totals = stored_totals.totals_of(mia.user.pk)

    clear_after(days=2)
    assert list(Series.objects.all()) == [kept]
    assert stored_totals.totals_of(mia.user.pk) == totals


def test_an_invites_table_goes_too_and_the_invite_still_says_what_became_of_it(mia, leo, clock):
    joined, given_to_a_bot = (mia.post("/play/friend/").url for _ in range(2))
    leo.post(joined)
    mia.post(f"{given_to_a_bot}bot/")
    Series.objects.update(closed_at=timezone.now(), closed_by=ClosedBy.IDLE)
    clock.ahead += timedelta(days=8)

    call_command("clear_guests", stdout=StringIO())

    assert not Series.objects.exists()
    assert [mia.get(invite).status_code for invite in (joined, given_to_a_bot)] == [410, 410]
    assert Invite.objects.exclude(accepted_at=None).get().get_absolute_url() == joined


def test_a_daily_run_stays_if_it_was_begun(mia, leo, clear_after):
    for person in mia, leo:
        person.post("/play/daily/")
    mia.user.runs.update(started_at=timezone.now())

    clear_after(days=8)

    assert Run.objects.get().series == Series.objects.get(player_0=mia.user)
    assert Series.objects.count() == 1


def test_rooms_with_no_match_go_a_week_after_their_code(open_room, clear_after):
    open_room("Ann")
    open_room("Ann Bob").start().do("end")
    open_room("Ann Bob").start().do("pause")

    clear_after(days=7.5)
    assert (Room.objects.count(), Pairing.objects.count()) == (3, 0)

    clear_after(days=1)
    assert not Room.objects.exists()


@pytest.mark.slow
def test_a_room_keeps_its_results_and_walkovers(open_room, clear_after):
    evening = open_room("Ann Bob Cy", format="knockout").start()
    for action in ["end", "again", "start"]:
        evening.do(action)
    evening.do("leave", evening.tables[0].names[0])
    evening.play_out()
    results = evening.host.get(evening.path + "results/2/matches.csv").getvalue()
    for action in ["again", "start", "end", "again"]:
        evening.do(action)

    clear_after(days=9)

    assert Tournament.objects.get().number == 2
    assert b"walkover" in results
    assert evening.host.get(evening.path + "results/2/matches.csv").getvalue() == results
    assert "results/1/" not in evening.host.get(evening.path).text
