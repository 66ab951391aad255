"""Races over real sockets, through delay lines on loopback: python -m bench.races [--races N]"""

import argparse
import asyncio
from contextlib import closing
from random import Random
from typing import Any, NamedTuple

from bench.report import print_table, progress
from tests.support.delay_line import DelayLine
from tests.support.game import Game
from tests.support.servers import Site

TABLES = 40
REACTION_MS = 600
CLEAR_MARGIN_MS = 15
JITTER_MS = 15
MOST_SECONDS = 900


class Race(NamedTuple):
    lead: float
    """How much sooner seat 1 tapped than seat 0, each timed from its own screen."""
    winner: int
    window: int


async def run_races(
    site: Site, urls: Any, count: int, leads: tuple[int, int], *, pong: bool = True, **stamp: int
) -> list[Race]:
    races: list[Race] = []
    rng = Random(1)

    async def one_table(number: int) -> None:
        await asyncio.sleep(number / 4)
        while len(races) < count:
            game = await Game.start(site, urls, pong=pong)
            if pong:
                await game.measured()
            while len(races) < count and min(game.players[0].state["left"]) > 6:
                lead = rng.uniform(*leads)
                refusals, taps = await game.race((REACTION_MS, REACTION_MS - lead), **stamp)
                window = game.players[0].state["window"]
                races.append(Race(taps[0] - taps[1], refusals.index(None), window))
            await game.close()

    async with asyncio.timeout(MOST_SECONDS):
        await asyncio.gather(*map(one_table, range(TABLES)))
    return races


def to_the_quicker(races: list[Race]) -> str:
    clear = [race for race in races if abs(race.lead) >= CLEAR_MARGIN_MS]
    right = sum(race.winner == (race.lead > 0) for race in clear)
    return f"{right / len(clear):.1%} ({right:,} of {len(clear):,})"


async def measure(site: Site, count: int) -> list[tuple[str, str]]:
    with (
        DelayLine(site.port, 20, JITTER_MS, seed=1) as fast,
        DelayLine(site.port, 150, JITTER_MS, seed=2) as slow,
    ):
        progress("20 ms against 150 ms")
        fair = await run_races(site, (fast.url, slow.url), count, (-100, 100))
        # Links that answer no ping have no allowance and no window, which is ordering by arrival.
        progress("The same, by arrival")
        by_arrival = await run_races(
            site, (fast.url, slow.url), count // 4, (-100, 100), pong=False
        )
    progress("Both on loopback")
    near = await run_races(site, (None, None), count // 4, (-100, 100))
    with DelayLine(site.port, 150) as slow:
        progress("A backdating client on loopback against an honest one on 150 ms")
        cheated = await run_races(site, (slow.url, None), count // 4, (-30, 0), at=0)
    stolen = max((-race.lead for race in cheated if race.winner == 1), default=0)
    windows = sorted(race.window for race in near)
    return [
        ("Races with a margin of 15 to 100 ms that go to the quicker player", to_the_quicker(fair)),
        ("The same, by arrival", to_the_quicker(by_arrival)),
        (
            "The window on loopback: median, widest",
            f"{windows[len(windows) // 2]}, {windows[-1]} ms",
        ),
        (
            "The most that a backdating client on loopback was late by and still won",
            f"{stolen:.1f} ms",
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=2_000)
    count = parser.parse_args().races
    with closing(Site(SPEED_COUNTDOWN_MS=0, SPEED_RATE_LIMITS="off")) as site:
        print_table(["Measure", "Result"], asyncio.run(measure(site.start(), count)))


if __name__ == "__main__":
    main()
