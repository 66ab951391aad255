"""No absence counts while the database takes no writes, unless it is only busy."""

import threading

import pytest
from django.db import OperationalError

from games.live import absences, table_sweeper
from games.rules.score import Options
from games.series.opening import arrange_tables
from games.table import commands as c
from lobby.models import User
from realtime.db import write_check
from realtime.db.write_check import WriteCheck
from rooms.tournaments import faults
from tests.support.players import eventually


@pytest.fixture
def check(monkeypatch):
    fresh = WriteCheck()
    for module in absences, faults:
        monkeypatch.setattr(module, "writes", fresh)
    monkeypatch.setattr(faults, "_last_at", faults._LONG_AGO)
    monkeypatch.setattr(write_check, "MIN_INTERVAL_S", 0)
    return fresh


@pytest.fixture
def full_disk(check, monkeypatch):
    def refuse():
        raise OperationalError

    monkeypatch.setattr(write_check, "try_a_write", refuse)


@pytest.fixture
def room_table(transactional_db, settings):
    settings.SPEED_NO_SHOW_MS = 1_500
    players = tuple(User.objects.create_user(name).pk for name in ("ann", "bob"))
    return str(arrange_tables([(players, ("Ann", "Bob"), Options())], "/r/ROOM/")[0].pk)


async def test_time_away_starts_again(full_disk, live):
    await live.apply(c.Leave(1, "socket-1"))
    left_at = live.snapshot.table.clock

    await eventually(lambda: live.snapshot.table.clock > left_at + 200)

    assert live.snapshot.table.seats[1].away_ms == 0
    assert not await absences.can_seat_players()


async def test_a_fault_that_begins_while_the_write_is_awaited_is_noticed(check, monkeypatch):
    def refuse():
        raise OperationalError

    def write_and_fail():
        monkeypatch.setattr(absences, "_read_what_seating_needs", refuse)

    monkeypatch.setattr(absences, "_read_what_seating_needs", lambda: None)
    monkeypatch.setattr(write_check, "try_a_write", write_and_fail)

    assert not await absences.can_seat_players()


@pytest.mark.slow
async def test_a_table_that_nobody_has_opened_outwaits_it(
    full_disk, room_table, arbiter, start_arbiter
):
    director = (await start_arbiter()).process
    director.jobs.every(faults.CHECK_S, faults.FaultWatch(director).check)
    faults.watch_database()
    await table_sweeper.adopt(arbiter, [room_table])

    async def state():
        return await arbiter.table(room_table).apply(None)

    opened, reports = await state(), []
    arbiter.process.on_interruption.append(lambda: reports.append(arbiter.process.clock.now()))
    await eventually(lambda: reports and reports[-1] > opened.opened_at + opened.clock + 2_500)

    assert (await state()).phase == "waiting"
    assert faults.last_at() > faults._LONG_AGO


async def test_a_wait_is_a_fault_unless_the_one_before_was_as_long(check, monkeypatch):
    turn = threading.Semaphore(0)
    monkeypatch.setattr(write_check, "try_a_write", turn.acquire)
    monkeypatch.setattr(write_check, "STUCK_S", 0.01)

    async def is_prompt_after(seconds):
        await check.is_prompt()
        check._started_at -= seconds
        is_prompt = await check.is_prompt()
        turn.release()
        await eventually(lambda: not check.is_waiting)
        return is_prompt

    assert [await is_prompt_after(s) for s in (20, 20, 25, 60)] == [False, True, True, False]
