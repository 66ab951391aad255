"""One system's run: a new server, a driver, and measurements of one load after another."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass

from bench.load import machine, node, systems
from bench.load.plan import Load
from bench.report import progress
from tests.support.machine import wait_until
from tests.support.players import PASSWORD

WARM_UP_S = 3
WARM_UP_TABLES = 16
RUN_IN_S = 1
SAVE_PATIENCE_S = 20


@dataclass
class Sample:
    seconds: float
    moves: int
    rounds: int
    matches: int
    from_due: list[float]
    """Milliseconds until both seats had the state: the median, the 99th percentile and the most."""
    from_tap: list[float]
    held: list[float]
    """From the tap to its due time."""
    driver_cpu: float
    server_cpu: float
    resident_kb: float
    kb_a_table: float
    longest_stall: int

    @property
    def rate(self) -> float:
        return self.moves / self.seconds

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.server_cpu / self.moves


class Run:
    def __init__(
        self, server: systems.Server, driver: node.Driver, seed: systems.Seed, cores: machine.Cores
    ) -> None:
        self.server = server
        self._cores = cores
        self.faults: list[str] = []
        self.rounds_seen = self.rounds_saved = 0
        self._driver = driver
        self._seed = seed
        self._tables = self._warm_tables = 0
        self._warm_kb = 0.0
        self._rounds_before = server.rounds_saved()

    def warm_up(self, first: Load) -> None:
        """A few tables flat out, for V8's compiler and Python's lazy imports."""
        self._warm_tables = min(WARM_UP_TABLES, first.tables // 2)
        load = Load("warm-up", self._warm_tables, None, first.head_start)
        with self.seated(load), self.playing(load):
            time.sleep(WARM_UP_S - RUN_IN_S)
        self._warm_kb = machine.resident_kb(self.server.pids)

    @contextlib.contextmanager
    def seated(self, load: Load) -> Iterator[None]:
        """Open the load's tables, and afterwards check that SQL has every round that they saw."""
        tickets = self._seed.tickets if self.server.site else [{}] * load.tables
        new = tickets[self._tables : load.tables]
        with self._own_core():
            self._driver.ask("open", tickets=new, headStart=load.head_start)
        self._tables = load.tables
        yield
        if self.server.site:
            with contextlib.suppress(TimeoutError):
                wait_until(self._is_saved, timeout=SAVE_PATIENCE_S)
            if difference := abs(self.rounds_seen - self.rounds_saved):
                self._note(load, {"rounds differ between the seats and SQL": difference})

    @contextlib.contextmanager
    def playing(self, load: Load) -> Iterator[None]:
        with self._own_core():
            self._driver.ask("start", rate=load.rate)
            time.sleep(RUN_IN_S)
            yield
            stopped = self._driver.ask("stop")
        self.rounds_seen = stopped["rounds"]
        self._note(load, stopped["faults"])

    def measure(self, seconds: float, *, visited: bool = False) -> Sample:
        """For `seconds`, or until the last visitor has been served."""
        pids, seed = self.server.pids, self._seed
        stalls_before = len(self.server.stalls())
        self._driver.ask("read")
        end, cpu_before = time.monotonic() + seconds, machine.cpu_seconds(pids)
        if visited:
            visitors = {"names": seed.names, "password": PASSWORD, "staff": seed.staff_cookie}
            self._driver.ask("visit", seconds=seconds, **visitors)
        time.sleep(max(0, end - time.monotonic()))
        cpu = machine.cpu_seconds(pids) - cpu_before
        seen = self._driver.ask("read")
        if not seen["moves"]:
            raise SystemExit(f"No move was answered in {seconds} s: {self._driver.ask('stop')}")
        resident = machine.resident_kb(pids)
        growth = (resident - self._warm_kb) / (self._tables - self._warm_tables)
        stall = max(self.server.stalls()[stalls_before:], default=0)
        return Sample(
            **seen, server_cpu=cpu, resident_kb=resident, kb_a_table=growth, longest_stall=stall
        )

    @contextlib.contextmanager
    def _own_core(self) -> Iterator[None]:
        """A server at rest still pings, so it waits on the drivers' core."""
        machine.move(self.server.pids, self._cores.server)
        yield
        machine.move(self.server.pids, self._cores.driver)

    def _note(self, load: Load, faults: dict[str, int]) -> None:
        for what, count in faults.items():
            self.faults.append(f"{load.name}: {count:,} {what}")
            progress(f"  {self.faults[-1]}")

    def _is_saved(self) -> bool:
        self.rounds_saved = self.server.rounds_saved() - self._rounds_before
        return self.rounds_saved == self.rounds_seen


@contextlib.contextmanager
def start(
    system: systems.System, first: Load, seed: systems.Seed, cores: machine.Cores
) -> Iterator[Run]:
    with contextlib.ExitStack() as stack:
        with cores.on(cores.server):
            server = stack.enter_context(systems.serving(system, seed))
        stack.enter_context(cores.on(cores.driver))
        client = "speed" if server.site else system.name
        driver = node.Driver(stack.enter_context(node.running("driver.js", client, server.port)))
        run = Run(server, driver, seed, cores)
        run.warm_up(first)
        yield run
