"""What the benchmark asks of Linux: cores, open files, and other processes' CPU time and memory."""

import contextlib
import os
import resource
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

SPARE_FILES = 200


class Cores:
    """One core for the server and another for the driver. A child inherits its parent's."""

    def __init__(self, *, pin: bool) -> None:
        allowed = sorted(os.sched_getaffinity(0))
        self.pinned = pin and len(allowed) > 1
        self.server = {allowed[-1]} if self.pinned else set(allowed)
        self.driver = {allowed[0]} if self.pinned else set(allowed)

    @contextlib.contextmanager
    def on(self, cores: set[int]) -> Iterator[None]:
        before = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores)
        try:
            yield
        finally:
            os.sched_setaffinity(0, before)


def move(pids: Iterable[int], cores: set[int]) -> None:
    for pid in pids:
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)


def allow_sockets(count: int) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < count + SPARE_FILES:
        raise SystemExit(
            f"{count:,} sockets do not fit in the limit of {most:,} open files: "
            "raise `ulimit -Hn`, or lower --tables."
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def cpu_seconds(pids: Iterable[int]) -> float:
    """User and system time, with that of finished children, such as Redis's file rewrites."""
    total = 0.0
    for pid in pids:
        fields = _proc(pid, "stat").rpartition(")")[2].split()
        # The id that clock_getcpuclockid(3) gives. /proc counts only in hundredths of a second.
        total += time.clock_gettime(~pid << 3 | 2)
        total += (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return total


def resident_kb(pids: Iterable[int]) -> float:
    pages = sum(int(_proc(pid, "statm").split()[1]) for pid in pids)
    return pages * resource.getpagesize() / 1000


def _proc(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except FileNotFoundError:
        raise SystemExit(f"The server's process {pid} ended under load.") from None
