import pytest

from realtime.clock import Clock
from realtime.process import lease as leases
from realtime.process.lease import LEASE_MS, Lease
from realtime.redis.lease_stores import MemoryLeases


class SlowStore(MemoryLeases):
    """It acts at once, and its answer takes `answer_ms`. Its clock is also the process's."""

    now = answer_ms = 0

    def __init__(self):
        super().__init__(lambda: self.now)

    async def renew_lease(self, lease, ms, among=None):
        report = await super().renew_lease(lease, ms, among)
        self.now += self.answer_ms
        return report


@pytest.fixture
def store(monkeypatch):
    store = SlowStore()
    monkeypatch.setattr(leases, "local_ms", lambda: store.now)
    return store


@pytest.mark.parametrize(
    ("stop_ms", "answer_ms"),
    [(2_200, 1), (500, 2_200), (2_200, LEASE_MS - 2_200), (LEASE_MS - 1, 2)],
    ids=["a stop", "a stop before the answer", "a slow answer after a stop", "at the last moment"],
)
async def test_a_late_renewal_is_reported_and_leaves_the_clock_right(store, stop_ms, answer_ms):
    clock, reports = Clock(), []
    lease = Lease(store, clock, lambda: reports.append(store.now))
    await lease.take()
    offset = clock._offset
    store.now, store.answer_ms = stop_ms, answer_ms

    await lease.renew()

    assert lease.held
    assert reports == [stop_ms + answer_ms]
    assert clock._offset == offset


async def test_taking_a_lease_is_not_a_late_renewal(store):
    reports = []
    store.now = 60_000

    await Lease(store, Clock(), lambda: reports.append(store.now)).take()

    assert reports == []


async def test_a_process_learns_only_of_the_leases_that_it_meets(store):
    lease = Lease(store, Clock(), lambda: None)
    for name in ("met.0", "stranger.0"):
        await store.take_lease(name, LEASE_MS)
    await lease.take()

    await lease.ask_about(["met.0", "gone.0"])
    assert lease.unconfirmed(["met.0", "gone.0"]) == ["gone.0"]
    assert lease.unknown(["met.0", "gone.0", "stranger.0"]) == ["stranger.0"]
    await lease.renew()
    assert lease.unconfirmed(["met.0", "stranger.0"]) == ["stranger.0"]

    await store.end_lease("met.0")
    await lease.renew()
    await lease.ask_about(["met.0", "stranger.0"])
    assert lease.unconfirmed(["met.0", "stranger.0"]) == ["met.0"]
