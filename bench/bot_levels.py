"""The bot's levels in the simulator, and their chart: python -m bench.bot_levels [--rounds N]"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import median, quantiles

from bench.report import print_table, progress
from games.table.terms import Level
from tests.sim.pupils import times_of
from tests.sim.simulation import Simulation, share_won

CHART = Path(__file__).resolve().parents[1] / "docs" / "images" / "bot-levels.svg"
BIN_MS, BINS = 100, 160
BAR, ROW, MARGIN = 4, 100, 20
LABEL_STYLE = 'text-anchor="end" font-size="15"'
TEXT_STYLE = 'text-anchor="middle" font-size="11" font-family="sans-serif"'


def histogram(level: Level, times: list[int], top: int) -> str:
    counts = Counter(ms // BIN_MS for ms in times)
    floor, scale = top + ROW - 20, (ROW - 30) / max(counts.values())
    bars = "".join(
        f"M{MARGIN + n * BAR} {floor}v-{counts[n] * scale:.1f}h{BAR - 1}V{floor}z"
        for n in range(BINS)
    )
    ticks = "".join(
        f'<text x="{MARGIN + n * BAR}" y="{floor + 14}">{n * BIN_MS // 1000} s</text>'
        for n in range(0, BINS + 1, 1000 // BIN_MS)
    )
    label = f"{level}: median {median(times) / 1000:.2f} s"
    return (
        f'<path d="{bars}" fill="#14715f"/>{ticks}'
        f'<text x="{MARGIN + BINS * BAR}" y="{top + 24}" {LABEL_STYLE}>{label}</text>'
    )


def draw(times: dict[Level, list[int]]) -> None:
    size = f'width="{BINS * BAR + 2 * MARGIN}" height="{ROW * len(times)}"'
    rows = "\n".join(histogram(level, times[level], n * ROW) for n, level in enumerate(times))
    CHART.parent.mkdir(exist_ok=True)
    CHART.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {TEXT_STYLE}>\n'
        f'<rect {size} fill="#fff"/>\n{rows}\n</svg>\n'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2_000)
    count = parser.parse_args().rounds
    times, rows, below = {}, [], None
    for level in Level:
        progress(level)
        rounds = Simulation(level, level, seed=1, checked=False).run(count)
        times[level] = [time.ms for time in times_of(rounds, 1)]
        middle, (fifth, *_, last) = median(times[level]), quantiles(times[level], n=20)
        wins = below and share_won(Simulation(below, level, seed=1, checked=False).run(count), 1)
        rows.append(
            [
                f"`{level}`",
                f"{middle / 1000:.2f} s",
                f"{min(times[level])} ms",
                f"{fifth / middle:.2f}",
                f"{last / middle:.2f}",
                f"{wins:.1%}" if wins else "",
            ]
        )
        below = level
    headings = ["Median", "Quickest", "5th percentile / median", "95th / median"]
    print_table(["Level", *headings, "Rounds won against the level below"], rows)
    draw(times)


if __name__ == "__main__":
    main()
