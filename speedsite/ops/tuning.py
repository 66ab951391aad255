"""Keeps pages and the garbage collector from holding up the event loop, and with it every table."""

import gc
import sys
from importlib import import_module

from django.core.signals import request_started

from games.live.arbiter import arbiter_of
from realtime import runtime
from realtime.process import Process
from realtime.process.priority import lower_thread_priority

NEVER = 2**31 - 1
GROWTH = 1.5
MORE_SOCKETS = 1.2
BUSY_TABLES = 50
"""With fewer tables, lowering pages' priority would only favour the machine's other programs."""


class Collector:
    """Examines each object once, while it is new, and again only when garbage has built up.

    A full collection stops every table. Python would run one whenever the surviving objects have
    grown by a quarter, and each move's state survives for a second or so.
    """

    def __init__(self) -> None:
        self._min_blocks = _collect_all()
        self._max_sockets = 0

    async def collect_new(self) -> None:
        gc.collect(generation=1)

    async def collect_if_grown(self, sockets: int) -> None:
        self._min_blocks = min(self._min_blocks, blocks := sys.getallocatedblocks())
        if sockets > MORE_SOCKETS * self._max_sockets:  # New sockets explain the growth.
            self._min_blocks, self._max_sockets = blocks, sockets
        elif blocks > GROWTH * self._min_blocks:
            self._min_blocks, self._max_sockets = _collect_all(), sockets


def _collect_all() -> int:
    gc.collect()
    return sys.getallocatedblocks()


def lower_page_priority(process: Process) -> None:
    """`request_started` is sent on the thread that renders the page."""

    def give_way_if_busy(**_: object) -> None:
        if len(arbiter_of(process).tables) >= BUSY_TABLES:
            lower_thread_priority()

    request_started.connect(give_way_if_busy, weak=False)


def favour_the_event_loop() -> None:
    # The loop gives up the GIL at every system call, and by default waits 5 ms to get it back from
    # a thread that is rendering a page.
    sys.setswitchinterval(0.0002)
    import_module("speedsite.urls")  # Now, and not in the first page's time.
    runtime.extensions.append(lower_page_priority)
    gc.set_threshold(20_000, NEVER, NEVER)  # A `Collector` does the rest.
    gc.collect()
    gc.freeze()  # The code that is loaded by now never becomes garbage.
