"""The live code in this process, on the in-process store, with nothing between it and the test."""

import pytest
from channels.layers import channel_layers

from games.live.arbiter import Arbiter
from games.live.spectators.subscriptions import seats_topic
from games.live.stores.file import FileStore
from games.series.opening import open_table
from games.table import commands as c
from games.table.state import Phase
from lobby.models import User
from realtime import bus, db
from realtime.process import Process
from speedsite import jobs
from tests.support.players import eventually


class Screen:
    """A watcher that keeps what it is shown."""

    def __init__(self):
        self.tables, self.dropped = [], False

    def show(self, table):
        self.tables.append(table)

    def show_outage(self):
        pass

    def drop(self):
        self.dropped = True


@pytest.fixture
async def start_arbiter(tmp_path):
    """Each call gives another process of one site."""
    store, processes = FileStore(tmp_path), []
    layer = channel_layers.make_backend(bus.LAYER)

    async def start():
        processes.append(Process(store, layer))
        arbiter = Arbiter(processes[-1], store)
        arbiter.start()
        jobs.start_for_tables(arbiter)
        await arbiter.process.start()
        return arbiter

    yield start
    for process in processes:
        await process.stop()


@pytest.fixture
async def arbiter(start_arbiter):
    return await start_arbiter()


@pytest.fixture
def table_id(transactional_db, settings):
    settings.SPEED_COUNTDOWN_MS = settings.SPEED_INTERMISSION_MS = 0
    mia, leo = (User.objects.create_user(name) for name in ("mia", "leo"))
    return str(open_table(mia.pk, leo.pk).pk)


@pytest.fixture
async def live(arbiter, table_id):
    """A table with a round in play. Its first watcher is a `Screen`."""
    live = arbiter.table(table_id)
    live.watchers.append(Screen())
    arbiter.process.bus.listen(seats_topic(table_id))
    for seat in (0, 1):
        await live.apply(c.Join(seat, f"socket-{seat}", arbiter.process.lease.name))
        await live.apply(c.Ready(seat))
    await eventually(lambda: live.snapshot.table.phase is Phase.PLAYING and not live.saving)
    return live


def in_sql(query):
    """On the writer's thread: SQLite in memory refuses a second writer instead of waiting."""
    return db.write(query)
