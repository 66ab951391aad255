"""The coach and the twin, against simulated players: python -m bench.coach [--players N]"""

import argparse
from itertools import chain
from statistics import median, quantiles

from bench.report import print_table, progress
from games.rules.reactions import Situation, Timing
from practice.coach.report import ROUNDS_READ, report
from tests.sim.player import Person
from tests.sim.pupils import PLANTED, SLOWER, against_own_twin, timed_rounds
from tests.sim.simulation import share_won

ROUNDS = (15, 30, ROUNDS_READ)
PLANTED_ROUNDS = 30
"""More rounds only make a real weakness plainer."""
TWIN_ROUNDS = 200


def findings(weakness: str, seeds: range, slower: float) -> list[str]:
    """After each number of rounds: how many were told their weakness, and how many another."""
    most = PLANTED_ROUNDS if PLANTED[weakness] else ROUNDS_READ
    players = [timed_rounds(weakness, seed, most, slower) for seed in seeds]
    cells = []
    for rounds in ROUNDS:
        if rounds > most:
            cells.append("")
            continue
        reports = [report(list(chain(*player[:rounds]))) for player in players]
        found = [each.finding for each in reports if each and each.finding]
        right = found.count(PLANTED[weakness])
        cells.append(f"{right if PLANTED[weakness] else '-'} / {len(found) - right}")
    return cells


def figures(timings: list[Timing]) -> list[float]:
    fresh = [timing.ms for timing in timings if timing.situation is not Situation.RUN]
    runs = [timing.ms for timing in timings if timing.situation is Situation.RUN]
    return [*quantiles(fresh), median(runs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=50)
    parser.add_argument("--first-seed", type=int, default=1_000)
    parser.add_argument("--slower", type=float, default=SLOWER)
    asked = parser.parse_args()
    rows = []
    for weakness in PLANTED:
        progress(weakness)
        # A rare mistake takes more players to measure.
        count = asked.players * (1 if PLANTED[weakness] else 3)
        seeds = range(asked.first_seed, asked.first_seed + count)
        rows.append([weakness, str(count), *findings(weakness, seeds, asked.slower)])
    print_table(
        ["Planted", "Players", *(f"{rounds} rounds: right / wrong" for rounds in ROUNDS)], rows
    )

    rows = []
    for pace in (600, 1_200, 2_500):
        own, twins, records = against_own_twin(Person(pace), asked.first_seed, TWIN_ROUNDS)
        pairs = zip(figures(own), figures(twins), strict=True)
        rows.append([*(f"{a:.0f} / {b:.0f}" for a, b in pairs), f"{share_won(records, 1):.0%}"])
    headings = ["Lower quartile", "Median", "Upper quartile", "Median in runs"]
    print_table([*headings, "Rounds won by the twin"], rows)


if __name__ == "__main__":
    main()
