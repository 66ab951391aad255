"""Ticks: what shares a commit, and what is shown when."""

import asyncio
import time

import pytest
from msgspec.structs import replace

from games.live import codec, loop
from games.live.stores.base import Stored
from games.series.opening import open_table
from games.table import commands as c
from games.table.claims import open_claim
from games.table.state import Phase
from lobby.models import User
from realtime.errors import UnavailableError
from realtime.redis.lease_stores import MAX_GAP_MS
from tests.inprocess.conftest import Screen, in_sql
from tests.support.game import commit
from tests.support.players import eventually


class Gate:
    """Keeps each commit from the store until it is open."""

    def __init__(self, store, monkeypatch):
        self.sizes, self.open, self.error = [], asyncio.Event(), None
        self._commit = store.commit
        monkeypatch.setattr(store, "commit", self.commit)

    async def commit(self, writes):
        self.sizes.append(len(writes))
        await self.open.wait()
        if error := self.error:
            self.error = None
            raise error
        return await self._commit(writes)


async def test_tables_that_are_due_together_share_a_commit_up_to_a_limit(
    arbiter, table_id, monkeypatch
):
    def open_five():
        mia, leo = User.objects.values_list("pk", flat=True)
        return [str(open_table(mia, leo).pk) for _ in range(5)]

    tables = [arbiter.table(pk) for pk in await in_sql(open_five)]
    for live in tables:
        live.watchers.append(Screen())
    await asyncio.gather(*(live.apply(None) for live in tables))
    monkeypatch.setattr(loop, "TABLES_A_TICK", 3)
    gate = Gate(arbiter.store, monkeypatch)
    gate.open.set()

    await asyncio.gather(*(live.apply(c.Ready(0)) for live in tables))

    assert gate.sizes == [3, 2]


async def test_each_change_is_shown_and_none_before_it_is_stored(arbiter, live, monkeypatch):
    gate, shown = Gate(arbiter.store, monkeypatch), live.watchers[0].tables
    shown.clear()

    live.submit(c.Flip(0, 0))
    live.submit(c.Flip(1, 0))
    await eventually(lambda: gate.sizes)
    assert shown == []
    gate.open.set()

    await eventually(lambda: len(shown) == 2)
    assert [table.deal.cards.flips for table in shown] == [0, 1]


async def test_a_failed_commit_is_answered_to_its_own_request_alone(arbiter, live, monkeypatch):
    gate, answers = Gate(arbiter.store, monkeypatch), []
    gate.error = UnavailableError()
    live.submit_tap(0, 0, c.Flip(0, 0), answers.append)
    await eventually(lambda: gate.sizes)

    overtaking = asyncio.create_task(live.apply(c.Hints(1, on=True)))
    await asyncio.sleep(0)
    gate.open.set()

    table = await overtaking
    assert [type(answer) for answer in answers] == [UnavailableError]
    assert (table.seats[1].hints, table.deal.cards.asked) == (True, (False, False))


async def test_a_request_that_loses_to_another_write_is_stepped_again_on_that(arbiter, live):
    theirs = live.snapshot.table.with_seat(1, round_trip=77)
    stored = Stored(b"t" * 16, codec.encode(replace(theirs, version=theirs.version + 1)))
    assert await commit(arbiter.store, live.id, live.snapshot.revision, stored, due=2**50)

    table = await live.apply(c.Flip(0, 0))

    assert (table.seats[1].round_trip, table.deal.cards.asked) == (77, (True, False))


@pytest.fixture
def _little_patience(settings):
    settings.SPEED_STALL_MS = 150


@pytest.mark.usefixtures("_little_patience")
async def test_an_outage_that_a_claim_reveals_is_excused_before_it(arbiter, live, monkeypatch):
    process = arbiter.process
    table = await live.apply(c.Flip(0, 0))
    await eventually(lambda: process.clock.now() > table.opened_at + open_claim(table).at)
    await eventually(lambda: not process.lease.was_just_renewed)
    renew = process.store.renew_lease

    async def renew_late(*arguments):
        return (await renew(*arguments))._replace(any_late=True)

    monkeypatch.setattr(process.store, "renew_lease", renew_late)
    answers = []
    live.submit_tap(0, 0, c.Claim(0), answers.append)

    await eventually(lambda: answers)
    assert (live.snapshot.table.phase, live.snapshot.table.rounds) == (Phase.PLAYING, ())


async def test_a_stop_is_excused_before_a_table_moves_on(arbiter, live, monkeypatch):
    process = arbiter.process
    await live.apply(c.Leave(1, "socket-1"))
    renew = process.store.renew_lease

    async def renew_from_afar(*arguments):
        await asyncio.sleep(0.05)
        return await renew(*arguments)

    monkeypatch.setattr(process.store, "renew_lease", renew_from_afar)

    time.sleep(1.1 * MAX_GAP_MS / 1000)  # noqa: ASYNC251 - the whole process stands still
    table = await live.apply(c.Join(1, "socket-2", process.lease.name))

    assert table.seats[1].away_ms == 0
