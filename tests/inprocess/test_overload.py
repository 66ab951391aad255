"""A process that has fallen behind does not make more work for itself."""

import asyncio

from games.live import codec, table_sweeper
from games.live.arbiter import Arbiter
from games.live.stores.base import Stored
from games.live.stores.file import FileStore
from games.table.commands import Ready
from games.table.state import Table, seat_for
from realtime.bus import InMemoryLayer
from realtime.process import Process
from tests.support.players import eventually


class SlowStore(FileStore):
    """Holds back the answer to a commit that it has made."""

    def __init__(self, folder):
        super().__init__(folder)
        self.loads, self.answering = 0, asyncio.Event()

    async def load(self, table_id):
        self.loads += 1
        return await super().load(table_id)

    async def commit(self, writes):
        done = await super().commit(writes)
        await self.answering.wait()
        return done


class Watcher:
    def show(self, table):
        pass


async def test_the_sweep_does_not_reload_a_table_whose_commit_is_on_its_way(
    transactional_db, tmp_path
):
    store = SlowStore(tmp_path)
    arbiter = Arbiter(Process(store, InMemoryLayer()), store)
    arbiter.start()
    await arbiter.process.lease.take()
    table = Table(int(arbiter.process.clock.now()), (seat_for(None), seat_for(None)))
    first = Stored(b"0" * 16, codec.encode(table))
    await FileStore.commit(store, [("busy", None, first, 0)])
    live = arbiter.table("busy")
    live.watchers.append(Watcher())
    await live.apply(None)

    live.submit(Ready(0))
    while await store.revisions(["busy"]) == [first.revision]:  # noqa: ASYNC110
        await asyncio.sleep(0)
    await table_sweeper.compare_with_store(arbiter)
    store.answering.set()
    await eventually(lambda: not live.busy)

    assert (live.snapshot.table.seats[0].ready, store.loads) == (True, 1)
    await arbiter.process.stop()
