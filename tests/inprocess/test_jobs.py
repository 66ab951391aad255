"""Background jobs and the bus."""

import asyncio
import re
import time
from types import SimpleNamespace

from realtime import bus
from realtime.process import jobs
from tests.support.machine import PACKAGES, ROOT
from tests.support.players import eventually


async def test_work_that_should_never_end_is_started_again_when_it_crashes(arbiter, monkeypatch):
    monkeypatch.setattr(jobs, "RESTART_S", 0)
    runs = []

    async def crash_twice():
        runs.append(None)
        if len(runs) < 3:
            raise RuntimeError("a bug")
        await asyncio.Event().wait()

    arbiter.process.jobs.keep_running(crash_twice)

    await eventually(lambda: len(runs) == 3)


async def test_a_site_wide_job_runs_in_one_process_a_turn_and_outlives_that_process(
    start_arbiter, monkeypatch
):
    monkeypatch.setattr(jobs, "MAX_POLL_S", 0.001)
    processes = [(await start_arbiter()).process for _ in range(3)]
    store, runs, asked = processes[0].store, [], []
    try_lock = store.try_lock
    monkeypatch.setattr(store, "try_lock", lambda *turn: asked.append(turn) or try_lock(*turn))
    for process in processes:

        async def work(process=process):
            runs.append(process)

        process.jobs.once_per_site("sweep up", 3_600, work)

    await eventually(lambda: len(asked) > 30)
    [first] = runs
    await first.stop()
    await store.end_lease("job:sweep up")

    await eventually(lambda: len(runs) == 2)
    assert runs[1] is not first


async def test_the_bus_without_redis_still_hears_after_two_days(arbiter, monkeypatch):
    heard, later = [], time.time() + 2 * 86_400
    arbiter.process.bus.on("news", heard.append)
    arbiter.process.bus.listen(bus.user_topic(1))
    await arbiter.process.bus.finish_sending()
    monkeypatch.setattr("channels.layers.time", SimpleNamespace(time=lambda: later))

    arbiter.process.bus.send(bus.user_topic(1), {"type": "news"})

    await eventually(lambda: heard)


def test_every_periodic_job_is_listed_in_one_place():
    sources = (path for app in PACKAGES for path in (ROOT / app).rglob("*.py"))
    repeats = re.compile(r"\bjobs\.(every|once_per_site)\b")

    found = {str(path.relative_to(ROOT)) for path in sources if repeats.search(path.read_text())}

    assert found == {"speedsite/jobs.py", "realtime/process/__init__.py"}  # The lease's renewal.
