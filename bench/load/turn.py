"""One system's turn: a new server, a driver, and measurements of one load after another."""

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


class Turn:
    def __init__(self, server: systems.Server, driver: node.Driver, seed: systems.Seed) -> None:
        self.server = server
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
        with self.playing(Load("warm-up", self._warm_tables, None, first.head_start)):
            time.sleep(WARM_UP_S - RUN_IN_S)
        self._warm_kb = machine.resident_kb(self.server.pids)

    @contextlib.contextmanager
    def playing(self, load: Load) -> Iterator[None]:
        tickets = self._seed.tickets if self.server.site else [{}] * load.tables
        new = tickets[self._tables : load.tables]
        self._driver.ask("open", tickets=new, headStart=load.head_start)
        self._tables = load.tables
        self._driver.ask("start", rate=load.rate)
        time.sleep(RUN_IN_S)
        yield
        stopped = self._driver.ask("stop")
        faults, self.rounds_seen = stopped["faults"], stopped["rounds"]
        if self.server.site:
            with contextlib.suppress(TimeoutError):
                wait_until(self._is_saved, timeout=SAVE_PATIENCE_S)
            if difference := abs(self.rounds_seen - self.rounds_saved):
                faults["rounds differ between the seats and SQL"] = difference
        for what, count in faults.items():
            self.faults.append(f"{load.name}: {count:,} {what}")
            progress(f"  {self.faults[-1]}")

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

    def _is_saved(self) -> bool:
        self.rounds_saved = self.server.rounds_saved() - self._rounds_before
        return self.rounds_saved == self.rounds_seen


@contextlib.contextmanager
def try_lock(system: str, first: Load, seed: systems.Seed, cores: machine.Cores) -> Iterator[Turn]:
    with contextlib.ExitStack() as stack:
        with cores.on(cores.server):
            server = stack.enter_context(systems.serving(system, seed))
        stack.enter_context(cores.on(cores.driver))
        client = "speed" if server.site else system
        driver = node.Driver(stack.enter_context(node.running("driver.js", client, server.port)))
        turn = Turn(server, driver, seed)
        turn.warm_up(first)
        yield turn
