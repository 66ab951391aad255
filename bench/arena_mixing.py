"""How well an arena mixes simulated players: python -m bench.arena_mixing [--evenings N]"""

import argparse
from statistics import mean

from bench.report import print_table
from tests.sim.arenas import evening, mixing

HEADINGS = ["Players", "Repeats", "Others met, at least", "Median wait", "Mean wait"]


def row(size: int, evenings: int) -> list[str]:
    found = [mixing(evening(size, seed)) for seed in range(evenings)]
    repeats, met, median_s, mean_s = map(mean, zip(*found, strict=True))
    return [str(size), f"{repeats:.1%}", f"{met:.0%}", f"{median_s:.1f} s", f"{mean_s:.1f} s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evenings", type=int, default=100)
    evenings = parser.parse_args().evenings
    print_table(HEADINGS, [row(size, evenings) for size in range(4, 13)])


if __name__ == "__main__":
    main()
