"""Settings for a measured server, which reports its stalls and can be one of the variants."""

import asyncio
import gc
import os
import time

from django.apps import AppConfig

from speedsite.settings import *  # noqa: F403
from speedsite.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.Probe"]
WORKER_SHARE = 0.89
"""Of the CPU that is measured. The rest is Redis's."""


async def skip(*_: object) -> None:
    pass


async def waste_a_tenth() -> None:
    """A change of known size, to show whether the benchmark can see one."""
    while True:
        before = time.process_time()
        await asyncio.sleep(0.05)
        until = before + (time.process_time() - before) * (1 + 0.1 / WORKER_SHARE)
        while time.process_time() < until:
            pass


class Probe(AppConfig):
    name = "bench.load"

    def ready(self) -> None:
        from games.live import table_sweeper
        from games.table import ordering
        from games.table.state import Phase
        from realtime import runtime
        from realtime.process import Process
        from speedsite.ops import tuning

        note_stall = Process._stalled

        def report_stall(process: Process, ms: float) -> None:
            print(f"Stalled for {ms:.0f} ms", flush=True)
            note_stall(process, ms)

        Process._stalled = report_stall
        # It would load the tables that wait for a later load, in the middle of this one's sample.
        table_sweeper.OrphanSweeper.sweep = skip
        match os.environ.get("BENCH_VARIANT"):
            case "always-wait" | "never-wait" as variant:
                # The two ways for a tap's wait to depend on nothing hidden.
                waits = variant == "always-wait"
                ordering.is_contested = lambda table, *_: waits and table.phase is Phase.PLAYING
            case "slower":
                runtime.extensions.append(lambda process: process.jobs.keep_running(waste_a_tenth))
            case "collector":
                gc.set_threshold = lambda *_: None
                tuning.Collector.collect_new = tuning.Collector.collect_if_grown = skip
