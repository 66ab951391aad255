"""A server can be back, and its players too, before the dead one's lease has lapsed."""

import pytest

from games.table import commands as c
from games.table.claims import open_claim
from tests.support.players import eventually

LIMIT_MS = 200


@pytest.fixture(autouse=True)
def _little_patience(settings):
    settings.SPEED_AWAY_MS = settings.SPEED_STALL_MS = LIMIT_MS


@pytest.mark.parametrize("cause", [c.Flip(0, 0), c.Leave(1, "socket-1")], ids=["stall", "absence"])
async def test_the_time_without_a_server_counts_against_nobody(
    arbiter, runner, start_arbiter, cause
):
    table = await runner.apply(cause)
    runner.stop()
    await arbiter.process.jobs.cancel()
    due = table.opened_at + open_claim(table).at
    await eventually(lambda: arbiter.process.clock.now() > due)

    new = await start_arbiter()
    table = await new.table(runner.id).apply(c.Join(0, "new", new.process.lease.name))

    assert open_claim(table).at == table.clock + LIMIT_MS
