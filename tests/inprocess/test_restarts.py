"""A server can be back, and its players too, before the dead one's lease has lapsed."""

import pytest

from games.table import commands as c
from games.table.claims import open_claim
from games.table.state import Phase
from tests.support.players import eventually

LIMIT_MS = 200


@pytest.fixture(autouse=True)
def _little_patience(settings):
    settings.SPEED_AWAY_MS = settings.SPEED_STALL_MS = LIMIT_MS


@pytest.mark.parametrize("cause", [c.Flip(0, 0), c.Leave(1, "socket-1")], ids=["stall", "absence"])
async def test_the_time_without_a_server_counts_against_nobody(arbiter, live, start_arbiter, cause):
    table = await live.apply(cause)
    await arbiter.process.jobs.cancel()
    due = table.opened_at + open_claim(table).at
    await eventually(lambda: arbiter.process.clock.now() > due)

    new = await start_arbiter()
    table = await new.table(live.id).apply(c.Join(0, "new", new.process.lease.name))

    assert open_claim(table).at >= table.clock + LIMIT_MS


async def test_the_first_player_back_waits_for_the_other(arbiter, live, start_arbiter):
    await arbiter.process.jobs.cancel()
    before = live.snapshot.table
    await eventually(lambda: arbiter.process.clock.now() > before.opened_at + before.clock + 50)
    new = await start_arbiter()
    lease = new.process.lease.name

    alone = await new.table(live.id).apply(c.Join(0, "new-0", lease))
    both = await new.table(live.id).apply(c.Join(1, "new-1", lease))

    assert (alone.phase, both.phase) == (Phase.PAUSED, Phase.COUNTDOWN)
    assert alone.deal.stopped_at == before.clock
