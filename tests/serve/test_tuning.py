"""What a worker does to keep its event loop free."""

import gc
import os
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.dispatch import Signal

from speedsite.ops import tuning


class Cycle:
    def __init__(self):
        self.itself = self


async def test_cycles_that_were_set_aside_are_freed_once_the_heap_has_grown():
    gc.disable()
    try:
        collector, cycle = tuning.Collector(), Cycle()
        watched = weakref.ref(cycle)
        await collector.collect_new()
        del cycle
        await collector.collect_new()
        await collector.collect_if_grown(sockets=0)
        assert watched() is not None

        ballast = [object() for _ in range(sys.getallocatedblocks())]
        await collector.collect_if_grown(sockets=1_000)
        assert watched() is not None

        ballast += [object() for _ in range(sys.getallocatedblocks())]
        await collector.collect_if_grown(sockets=1_000)
        del ballast
        assert watched() is None
    finally:
        gc.enable()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a priority for each thread.")
@pytest.mark.parametrize(("tables", "gives_way"), [(49, False), (50, True)])
def test_a_page_gives_way_only_on_a_busy_server(monkeypatch, tables, gives_way):
    monkeypatch.setattr(tuning, "request_started", started := Signal())
    monkeypatch.setattr(tuning, "arbiter_of", lambda _: SimpleNamespace(tables=range(tables)))
    tuning.lower_page_priority(None)
    usual = os.nice(0)

    with ThreadPoolExecutor(1) as page:
        page.submit(started.send, None).result()
        niceness = page.submit(os.nice, 0).result()

    assert (niceness, os.nice(0)) == (max(usual, 10) if gives_way else usual, usual)
