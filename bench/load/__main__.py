"""Speed under load on loopback, beside boardgame.io, Colyseus and a bare echo. Linux only.

One cell:        python -m bench.load --scenarios cpu --systems daphne --repeats 1 --head-start 50
For a profiler:  python -m bench.load --scenarios cpu --systems daphne --hold 120
"""

import argparse
import signal
import sys
from collections.abc import Callable
from contextlib import closing

from bench.load import machine, node, plan, systems
from bench.load.plan import Load
from bench.load.results import Results
from bench.load.systems import SPEED_FLAGS, TITLES, USUAL, Seed
from bench.load.turn import Sample, try_lock
from bench.report import progress
from tests.support.servers import Site

SOAK_SAMPLES = 20
HOLD_STEP_S = 5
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
        if SPEED_FLAGS.keys() & options.systems:
            demo_matches = options.demo_matches if "visits" in options.scenarios else None
            systems.fill(self.seed, tables, demo_matches=demo_matches)

    def run(self) -> None:
        options = self.options
        for repeat in range(1, options.repeats + 1):
            for system in options.systems:
                self._measure(system, f"{repeat} of {options.repeats}, {TITLES[system]}")
        if "soak" in options.scenarios:
            for system in [s for s in options.systems if s in SPEED_FLAGS] or options.systems:
                step = options.soak_seconds / SOAK_SAMPLES
                samples = self._keep_up(system, self.loads["live"], SOAK_SAMPLES, step)
                self.results.soaks[system] = samples
        print(PREFACE)
        cores = "on a core each" if self.cores.pinned else "not pinned"
        print(
            f"Medians of {options.repeats}, with ranges; {options.seconds} s a sample; "
            f"server and driver {cores}.\n"
        )
        self.results.print(options.scenarios)

    def hold(self) -> None:
        load = self.chosen[0] if self.chosen else self.loads["live"]
        steps = self.options.hold // HOLD_STEP_S
        self._keep_up(self.options.systems[0], load, steps, HOLD_STEP_S)
        self.results.print(())

    def _measure(self, system: str, title: str) -> None:
        loads = [load for load in self.chosen if load.for_peers or system in SPEED_FLAGS]
        if not loads:
            return
        progress(title)
        with try_lock(system, loads[0], self.seed, self.cores) as turn:
            self.results.turns[system].append(turn)
            for load in loads:
                with turn.playing(load):
                    sample = turn.measure(self.options.seconds, visited=load.name == "visited")
                self.results.samples[load.name][system].append(sample)
                progress(f"  {load.name}, {load}: {_summary(sample)}")

    def _keep_up(self, system: str, load: Load, steps: int, seconds: float) -> list[Sample]:
        progress(f"{TITLES[system]}, {load}")
        samples = []
        with try_lock(system, load, self.seed, self.cores) as turn, turn.playing(load):
            self.results.turns[system].append(turn)
            progress(f"Under steady load for {steps * seconds:.0f} s: pid {turn.server.pids[0]}")
            for step in range(1, steps + 1):
                samples.append(turn.measure(seconds))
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
    for flag, choices, default, about in (
        ("--scenarios", plan.SCENARIOS, usual, "all but soak"),
        ("--systems", TITLES, list(USUAL), "those with no hyphen"),
    ):
        about = f"any of {', '.join(choices)} (default: {about})"
        parser.add_argument(
            flag,
            nargs="+",
            type=str.lower,
            choices=choices,
            default=default,
            metavar="NAME",
            help=about,
        )
    for flag, least, most, number, about in (
        ("--repeats", 1, 15, 3, "turns for each system"),
        ("--seconds", 1, 300, 6, "length of a sample"),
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
