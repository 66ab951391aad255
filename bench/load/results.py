"""The samples as Markdown: medians with their ranges, and ratios with their error."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from statistics import linear_regression, median

from bench.load.plan import Load
from bench.load.ratio import Ratio
from bench.load.run import Run, Sample
from bench.load.systems import SIGN_INS, System
from bench.report import print_table

BUSY = 0.9
KEPT_UP = 0.97
SURE_WITHIN = 0.04
"""A ratio known this closely tells a change of a tenth from none."""

Figure = Callable[[Sample], float]
Column = Callable[[System], str]
"""From a system to its cell."""

COMPARED: dict[str, Figure] = {"cpu": lambda s: s.cpu_ms, "most": lambda s: s.rate}
"""By load, the figure that is given as a ratio too."""
PEERS = {"boardgame.io": System("boardgame"), "Colyseus": System("colyseus")}


class Results:
    def __init__(self, loads: dict[str, Load]) -> None:
        self.samples: dict[str, dict[System, list[Sample]]] = {n: defaultdict(list) for n in loads}
        self.soaks: dict[System, list[Sample]] = {}
        self.runs: dict[System, list[Run]] = defaultdict(list)
        self._loads = loads

    @property
    def lost_nothing(self) -> bool:
        return not any(run.faults for runs in self.runs.values() for run in runs)

    def are_ratios_sure(self, load: str) -> bool:
        """Speed's, that is."""
        ratios = (
            self._ratio(load, system, to)
            for system in self.samples[load]
            if system.is_speed
            for to in (*PEERS.values(), System(system.name))
        )
        return all(r.high - r.low <= 2 * SURE_WITHIN * r.value for r in ratios if r)

    def print(self, scenarios: Collection[str]) -> None:
        tables = {
            "cpu": self._cpu,
            "most": self._most,
            "live": self._live,
            "memory": self._memory,
            "scale": self._scale,
            "visits": self._visits,
            "soak": self._soak,
        }
        for scenario, print_one in tables.items():
            if scenario in scenarios:
                print_one()
        self._losses()

    def _cpu(self) -> None:
        columns = {
            "CPU ms a move": self._column("cpu", lambda s: s.cpu_ms, 3),
            **self._ratios("cpu"),
            "Rounds ended": self._column("cpu", lambda s: s.rounds),
            "Matches ended": self._column("cpu", lambda s: s.matches),
        }
        self._table("CPU a move", "cpu", columns | self._effort("cpu"))

    def _most(self) -> None:
        columns = self._effort("most") | {
            **self._ratios("most"),
            "CPU ms a move": self._column("most", lambda s: s.cpu_ms, 3),
            "Tap to due, p50 ms": self._column("most", lambda s: s.held[0]),
        }
        self._table("Most moves a second", "most", columns)

    def _live(self) -> None:
        columns = {
            "Due to both seats, p50 ms": self._column("live", lambda s: s.from_due[0], 1),
            "Due to both seats, p99 ms": self._column("live", lambda s: s.from_due[1], 1),
            "Longest stall, ms": self._column("live", lambda s: s.longest_stall),
            "Tap to due, p50 ms": self._column("live", lambda s: s.held[0], 1),
            "Tap to both seats, p99 ms": self._column("live", lambda s: s.from_tap[1], 1),
        }
        self._table("Delay", "live", columns | self._effort("live"))

    def _memory(self) -> None:
        columns = {
            "KB a table": self._column("live", lambda s: s.kb_a_table),
            "Resident MB": self._column("live", lambda s: s.resident_kb / 1000),
        }
        self._table("Memory", "live", columns)

    def _scale(self) -> None:
        columns = {
            f"CPU ms a move, {self._loads[name]}": self._column(name, lambda s: s.cpu_ms, 3)
            for name in ("few", "live")
        }
        self._table("Few tables against many", "few", columns, titled=False)

    def _visits(self) -> None:
        columns = {
            "p99 ms without": self._column("live", lambda s: s.from_due[1], 1),
            "p99 ms with": self._column("visited", lambda s: s.from_due[1], 1),
        }
        title = f"{SIGN_INS} sign-ins and the dashboard"
        self._table(title, "visited", columns | self._effort("visited"))

    def _soak(self) -> None:
        rows = []
        for system, samples in self.soaks.items():
            step = median(sample.seconds for sample in samples)
            megabytes = [sample.resident_kb / 1000 for sample in samples]
            late = megabytes[len(megabytes) // 2 :]
            slope = linear_regression(range(len(late)), late).slope * 60 / step
            series = ", ".join(f"{size:.0f}" for size in megabytes)
            rate = _spread([sample.rate for sample in samples])
            p99 = _spread([sample.from_due[1] for sample in samples], 1)
            stall = _spread([sample.longest_stall for sample in samples])
            memory = f"every {step:.0f} s: {series}", f"{slope:+.2f}"
            rows.append([system, *memory, rate, p99, stall])
        print(f"### Soak: {self._loads['live']}\n")
        memory = "Resident MB", "MB a minute, second half"
        print_table(["System", *memory, "Moves/s", "p99 ms", "Longest stall, ms"], rows)

    def _losses(self) -> None:
        rows = []
        for system, runs in self.runs.items():
            saved = sum(run.rounds_saved for run in runs) if system.is_speed else "-"
            faults = [fault for run in runs for fault in run.faults]
            seen = sum(run.rounds_seen for run in runs)
            rows.append([system, seen, saved, "; ".join(faults) or "none"])
        print("### Losses over the whole run\n")
        print_table(["System", "Rounds seen", "Rounds in SQL", "Unanswered, refused or lost"], rows)

    def _table(
        self, title: str, load: str, columns: dict[str, Column], *, titled: bool = True
    ) -> None:
        if systems := list(self.samples[load]):
            print(f"### {title}: {self._loads[load]}\n" if titled else f"### {title}\n")
            rows = ([s, *(cell(s) for cell in columns.values())] for s in systems)
            print_table(["System", *columns], rows)

    def _effort(self, load: str) -> dict[str, Column]:
        return {
            "Moves/s": self._column(load, lambda s: s.rate),
            "Server CPU %": self._column(load, lambda s: 100 * s.server_cpu / s.seconds),
            "Driver CPU %": self._column(load, lambda s: 100 * s.driver_cpu / s.seconds),
            "Doubts": lambda system: self._doubts(load, system),
        }

    def _doubts(self, load: str, system: System) -> str:
        samples, rate = self.samples[load][system], self._loads[load].rate
        doubts = {
            "driver-bound": any(s.driver_cpu > BUSY * s.seconds for s in samples),
            "fell behind": rate and any(s.rate < KEPT_UP * rate for s in samples),
            "server not full": not rate and any(s.server_cpu < BUSY * s.seconds for s in samples),
        }
        return ", ".join(doubt for doubt, holds in doubts.items() if holds) or "-"

    def _column(self, load: str, figure: Figure, digits: int = 0) -> Column:
        return lambda system: _spread([figure(s) for s in self.samples[load][system]], digits)

    def _ratios(self, load: str) -> dict[str, Column]:
        def column(to: System | None) -> Column:
            return lambda system: str(self._ratio(load, system, to or System(system.name)) or "-")

        return {
            "Samples": lambda system: str(len(self.samples[load][system])),
            **{f"To {name}": column(peer) for name, peer in PEERS.items()},
            "To plain Speed": column(None),
        }

    def _ratio(self, load: str, system: System, to: System) -> Ratio | None:
        samples, figure = self.samples[load], COMPARED[load]
        if system == to or to not in samples:
            return None
        return Ratio.of([*map(figure, samples[system])], [*map(figure, samples[to])])


def _spread(values: Sequence[float], digits: int = 0) -> str:
    if not values:
        return "-"
    low, middle, high = (f"{pick(values):,.{digits}f}" for pick in (min, median, max))
    return middle if low == high else f"{middle} ({low} to {high})"
