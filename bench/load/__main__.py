"""Speed under load on loopback, beside boardgame.io, Colyseus and a bare echo. Linux only.

A change:        python -m bench.load --scenarios cpu --systems daphne daphne@../before
For a profiler:  python -m bench.load --scenarios cpu --systems daphne --hold 120
"""

import argparse
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing

from bench.load import machine, node, plan, run, systems
from bench.load.plan import Load
from bench.load.results import Results
from bench.load.run import Run, Sample
from bench.load.systems import USUAL, VARIANTS, Seed, System
from bench.report import progress
from tests.support.servers import Site

SOAK_SAMPLES = 20
NOISY_SAMPLES = 5
"""On a noisy machine, a ratio may take this many times `--samples`."""
HOLD_STEP_S = 5
VISITS, VISIT_S = 3, 6
PREFACE = """\
A move is a play or a flip request that the server accepted and both seats saw. Each table has one
in flight. Speed's figures include Redis, its append-only file, SQLite, pings and the window. The
peers store nothing and order moves by arrival, so theirs are due when sent. In Speed a tap is taken
to be due at the earliest that it can be: its stamp plus the window, and not before it was sent.
"""


class Benchmark:
    def __init__(self, options: argparse.Namespace, seed: Seed) -> None:
        self.options, self.seed = options, seed
        self.cores = machine.Cores(pin=not options.no_pin)
        self.loads = plan.all_loads(options.tables, options.head_start)
        self.chosen = plan.needed(self.loads, options.scenarios)
        self.results = Results(self.loads)

    def prepare(self) -> None:
        options = self.options
        soaking = "soak" in options.scenarios
        tables = options.tables if soaking else self.chosen[-1].tables
        machine.allow_sockets(2 * tables)
        node.install()
        if any(system.is_speed for system in options.systems):
            demo_matches = options.demo_matches if "visits" in options.scenarios else None
            systems.fill(self.seed, tables, demo_matches=demo_matches)

    def run(self) -> None:
        options = self.options
        self._alternate([load for load in self.chosen if load.alternates])
        for system in options.systems:
            self._alone(system, [load for load in self.chosen if not load.alternates])
        if "soak" in options.scenarios:
            for system in [s for s in options.systems if s.is_speed] or options.systems:
                step = options.soak_seconds / SOAK_SAMPLES
                samples = self._keep_up(system, self.loads["live"], SOAK_SAMPLES, step)
                self.results.soaks[system] = samples
        print(PREFACE)
        cores = "on a core each" if self.cores.pinned else "not pinned"
        print(
            f"Medians of {options.samples} or more samples of {options.seconds} s, with their "
            f"range. Ratios are of totals, with a 95% interval. Server and driver {cores}.\n"
        )
        self.results.print(options.scenarios)

    def hold(self) -> None:
        load = self.chosen[0] if self.chosen else self.loads["live"]
        steps = self.options.hold // HOLD_STEP_S
        self._keep_up(self.options.systems[0], load, steps, HOLD_STEP_S)
        self.results.print(())

    def _alternate(self, loads: list[Load]) -> None:
        """Short samples of each system in turn, so that the machine's slow spells touch all."""
        if not loads:
            return
        with ExitStack() as up:
            runs = {system: self._start(up, system, loads[0]) for system in self.options.systems}
            for load in loads:
                with ExitStack() as seated:
                    for each in runs.values():
                        seated.enter_context(each.seated(load))
                    self._take_turns(runs, load)

    def _take_turns(self, runs: dict[System, Run], load: Load) -> None:
        least = self.options.samples
        for number in range(NOISY_SAMPLES * least):
            if number >= least and self.results.are_ratios_sure(load.name):
                return
            for system in reversed(runs) if number % 2 else runs:
                with runs[system].playing(load):
                    self._sample(system, runs[system], load)

    def _alone(self, system: System, loads: list[Load]) -> None:
        if not (loads := [load for load in loads if load.for_peers or system.is_speed]):
            return
        with ExitStack() as up:
            started = self._start(up, system, loads[0])
            for load in loads:
                with started.seated(load), started.playing(load):
                    for _ in range(VISITS if load.name == "visited" else self.options.samples):
                        self._sample(system, started, load)

    def _start(self, up: ExitStack, system: System, first: Load) -> Run:
        progress(f"Starting {system}")
        started = up.enter_context(run.start(system, first, self.seed, self.cores))
        self.results.runs[system].append(started)
        return started

    def _sample(self, system: System, started: Run, load: Load) -> None:
        visited = load.name == "visited"
        sample = started.measure(VISIT_S if visited else self.options.seconds, visited=visited)
        self.results.samples[load.name][system].append(sample)
        progress(f"  {system}, {load}: {_summary(sample)}")

    def _keep_up(self, system: System, load: Load, steps: int, seconds: float) -> list[Sample]:
        samples = []
        with ExitStack() as up:
            started = self._start(up, system, load)
            up.enter_context(started.seated(load))
            up.enter_context(started.playing(load))
            progress(f"Under steady load for {steps * seconds:.0f} s: pid {started.server.pids[0]}")
            for step in range(1, steps + 1):
                samples.append(started.measure(seconds))
                progress(f"  {step} of {steps}: {_summary(samples[-1])}")
        return samples


def _summary(sample: Sample) -> str:
    return (
        f"{sample.rate:,.0f} moves/s, {sample.cpu_ms:.3f} CPU ms a move, "
        f"p99 {sample.from_due[1]:.1f} ms, longest stall {sample.longest_stall} ms, "
        f"{sample.resident_kb / 1000:.0f} MB"
    )


def _between(least: int, most: int) -> Callable[[str], int]:
    def number(typed: str) -> int:
        if not least <= int(typed) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least:,} to {most:,}")
        return int(typed)

    return number


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m bench.load",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    usual = [scenario for scenario in plan.SCENARIOS if scenario != "soak"]
    parser.add_argument(
        "--scenarios",
        nargs="+",
        type=str.lower,
        choices=plan.SCENARIOS,
        default=usual,
        metavar="NAME",
        help=f"any of {', '.join(plan.SCENARIOS)} (default: all but soak)",
    )
    parser.add_argument(
        "--systems",
        nargs="+",
        type=System.parse,
        default=list(map(System, USUAL)),
        metavar="NAME",
        help=f"any of {', '.join(USUAL)} (default: all). Speed's may end in one of "
        f"-{', -'.join(VARIANTS)}, and then in @FOLDER for another checkout",
    )
    for flag, least, most, number, about in (
        ("--samples", 2, 200, 15, "the fewest for each system and load"),
        ("--seconds", 1, 300, 2, "length of a sample"),
        ("--tables", 20, 10_000, 1_000, "cpu uses a fifth of them, and scale a tenth"),
        ("--head-start", 0, 1_000, plan.MATCH_MOVES, "most moves that a table plays unmeasured"),
        ("--demo-matches", 0, 100_000, 2_000, "simulated matches for the dashboard"),
        ("--soak-seconds", SOAK_SAMPLES, 3_600, 600, "length of the soak, for each system"),
    ):
        about += " (default: %(default)s)"
        parser.add_argument(
            flag, type=_between(least, most), default=number, metavar="N", help=about
        )
    parser.add_argument(
        "--hold",
        type=_between(HOLD_STEP_S, 3_600),
        metavar="SECONDS",
        help="only keep one system under one scenario's first load, and print its worker's pid",
    )
    parser.add_argument("--no-pin", action="store_true", help="let every process use every core")
    options = parser.parse_args()
    options.systems = list(dict.fromkeys(options.systems))
    if options.hold and len(options.systems) + len(options.scenarios) > 2:
        parser.error("--hold needs one of --systems and one of --scenarios")
    return options


def main() -> None:
    options = _options()
    if sys.platform != "linux":
        sys.exit("This benchmark reads /proc, so it needs Linux.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Either way, the servers stop.
    try:
        with closing(Site(**systems.SETTINGS)) as site:
            benchmark = Benchmark(options, Seed(site))
            benchmark.prepare()
            if options.hold:
                benchmark.hold()
            else:
                benchmark.run()
    except KeyboardInterrupt:
        sys.exit("Stopped.")
    sys.exit(not benchmark.results.lost_nothing)


if __name__ == "__main__":
    main()
