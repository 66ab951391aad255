"""Head starts, Even it up and the patient bot, in the simulator: python -m bench.handicaps"""

import argparse
from statistics import fmean, median

from bench.report import print_table, progress
from games.table.terms import Level
from tests.sim import evening_up
from tests.sim.evening_up import BEGINNER_MS, QUICK_MS, SLOWER_MS
from tests.sim.player import Person
from tests.sim.simulation import Simulation, share_won

HEAD_STARTS = (0, 3, 6, 9, 12)
MATCHES_A_SERIES = 6


def with_head_starts(slower_ms: int, count: int) -> list[str]:
    """The slower player's share of rounds, and how many more cards they ended with on average."""
    cells = []
    for cards in HEAD_STARTS:
        pair = Person(QUICK_MS), Person(slower_ms)
        rounds = Simulation(*pair, seed=1, checked=False, handicap=cards).run(count)
        behind = fmean(each.result.left[1] - each.result.left[0] for each in rounds)
        cells.append(f"{share_won(rounds, 1):.0%} ({behind:+.1f})")
    return cells


def evened_up(slower_ms: int, pairs: int) -> list[str]:
    played = [evening_up.series(slower_ms, seed, MATCHES_A_SERIES) for seed in range(pairs)]
    third = [each for rounds in played for each in rounds if each.match == 3]
    later = [each for rounds in played for each in rounds if each.match >= 3]
    cards = median(map(evening_up.handicap_of, later))
    return [f"{share_won(third, 1):.0%}", f"{share_won(later, 1):.0%}", f"{cards:g}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--pairs", type=int, default=100)
    options = parser.parse_args()
    fixed, evened = [], []
    for slower_ms in SLOWER_MS:
        progress(name := f"{slower_ms / 1000:g} s")
        fixed.append([name, *with_head_starts(slower_ms, options.rounds)])
        evened.append([name, *evened_up(slower_ms, options.pairs)])
    print_table(["Slower player", *(f"{cards} cards" for cards in HEAD_STARTS)], fixed)
    print_table(["Slower player", "Third match", "Third to sixth", "Median head start"], evened)
    against = []
    for level in (Level.PATIENT, Level.GENTLE):
        rounds = Simulation(Person(BEGINNER_MS), level, seed=1, checked=False).run(options.rounds)
        against.append([f"`{level}`", f"{share_won(rounds, 0):.0%}"])
    print_table(["Bot", "Rounds that a beginner wins"], against)


if __name__ == "__main__":
    main()
