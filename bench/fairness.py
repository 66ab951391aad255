"""Rounds won on a poor link or screen, in the simulator: python -m bench.fairness [--rounds N]"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from bench.report import print_table, progress
from tests.sim.player import Person
from tests.sim.screen import Screen
from tests.sim.simulation import Simulation, share_won
from tests.sim.world import Spikes

QUICK = Person(700, round_trip_ms=20, jitter_ms=5)
OLD_PHONE = Screen(77, 120)
STALLS = Spikes(550, 10_300)
CASES: dict[str, tuple[Person, Spikes | None]] = {
    "150 ms": (replace(QUICK, round_trip_ms=150), None),
    "250 ms": (replace(QUICK, round_trip_ms=250), None),
    "20 ms, holding everything for 200 ms every 3 s": (replace(QUICK, spikes=Spikes()), None),
    "150 ms, and the server stops for 550 ms every 10 s": (
        replace(QUICK, round_trip_ms=150),
        STALLS,
    ),
    "20 ms, backdating every tap by 200 ms": (replace(QUICK, backdate_ms=200), None),
    "20 ms, and a screen that takes 77 to 120 ms to draw": (replace(QUICK, screen=OLD_PHONE), None),
    "The same screen, with no allowance for it": (
        replace(QUICK, screen=OLD_PHONE._replace(is_timed=False)),
        None,
    ),
    "20 ms, backdating by 100 ms and claiming a screen that slow": (
        replace(QUICK, backdate_ms=100, overstated_ms=100),
        None,
    ),
    "20 ms, backdating by 100 ms and delaying every pong as long": (
        replace(QUICK, backdate_ms=100, pong_delay_ms=100),
        None,
    ),
}
PIECE = 1_000
"""Rounds in one run, so that both cores stay busy."""


def second_seat_share(case: str, by_arrival: bool, seed: int) -> float:
    second, stalls = CASES[case]
    simulation = Simulation(
        QUICK, second, seed=seed, by_arrival=by_arrival, checked=False, stalls=stalls
    )
    return share_won(simulation.run(PIECE), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20_000, help="a tenth of them by arrival")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="the rows whose names hold this")
    options = parser.parse_args()

    rows = []
    with ProcessPoolExecutor(2) as pool:
        for case in (case for case in CASES if options.only in case):
            cells = [
                [
                    pool.submit(second_seat_share, case, by_arrival, options.seed * 10_000 + piece)
                    for piece in range(max(1, rounds // PIECE))
                ]
                for by_arrival, rounds in ((False, options.rounds), (True, options.rounds // 10))
            ]
            shares = (sum(run.result() for run in runs) / len(runs) for runs in cells)
            rows.append([case, *(f"{share:.1%}" for share in shares)])
            progress(str(rows[-1]))
    print_table(["The second player's link", "Their wins", "By arrival"], rows)


if __name__ == "__main__":
    main()
