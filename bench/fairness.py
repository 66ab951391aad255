"""Rounds won on a slow link, in the simulator: python -m bench.fairness [--rounds N]"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from bench.report import print_table, progress
from tests.sim.player import Person
from tests.sim.simulation import Simulation, share_won

JITTER_MS = 5
PLAYERS = {"quick (0.7 s)": 700, "casual (1.7 s)": 1_700}
SLOW_LINKS_MS = (150, 250)


def second_seat_share(
    first: Person, second: Person, by_arrival: bool, rounds: int, seed: int
) -> str:
    simulation = Simulation(first, second, seed=seed, by_arrival=by_arrival, checked=False)
    return f"{share_won(simulation.run(rounds), 1):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=4_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    pairs = []
    for name, median_ms in PLAYERS.items():
        fast = Person(median_ms, round_trip_ms=20, jitter_ms=JITTER_MS)
        pairs += [
            (name, f"20 / {ms} ms", fast, replace(fast, round_trip_ms=ms)) for ms in SLOW_LINKS_MS
        ]
    fast = Person(700, round_trip_ms=20, jitter_ms=JITTER_MS)
    pairs.append(("quick, one backdating", "20 / 20 ms", fast, replace(fast, backdate_ms=10_000)))

    rows = []
    with ProcessPoolExecutor(2) as pool:
        for name, links, first, second in pairs:
            progress(f"{name}, {links}")
            runs = [
                pool.submit(
                    second_seat_share, first, second, by_arrival, options.rounds, options.seed
                )
                for by_arrival in (False, True)
            ]
            rows.append([name, links, *(run.result() for run in runs)])
    print_table(["Players", "Round trips", "Second seat wins", "By arrival"], rows)


if __name__ == "__main__":
    main()
