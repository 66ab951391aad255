"""Settings for a measured server, which reports its stalls and can go without a piece of tuning."""

import gc
import os

from django.apps import AppConfig

from speedsite.settings import *  # noqa: F403
from speedsite.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.Probe"]


async def skip(*_: object) -> None:
    pass


class Probe(AppConfig):
    name = "bench.load"

    def ready(self) -> None:
        from games.live import table_sweeper
        from realtime.process import Process
        from speedsite.ops import tuning
        from speedsite.serving import frames

        note_stall = Process._stalled

        def report_stall(process: Process, ms: float) -> None:
            print(f"Stalled for {ms:.0f} ms", flush=True)
            note_stall(process, ms)

        Process._stalled = report_stall
        # It would load the tables that wait for a later load, in the middle of this one's sample.
        table_sweeper.OrphanSweeper.sweep = skip
        match os.environ.get("BENCH_WITHOUT"):
            case "framing":
                frames.FrameSplitter.feed = lambda _, data, on_text, on_rest: on_rest(data)
                frames.FastPath.offer = lambda *_: None
            case "collector":
                gc.set_threshold = lambda *_: None
                tuning.Collector.collect_new = tuning.Collector.collect_if_grown = skip
