"""Races over real sockets, through delay lines on loopback: python -m bench.races [--races N]"""

import argparse
import asyncio
from contextlib import closing
from random import Random
from typing import Any, NamedTuple

from bench.report import print_table, progress
from tests.support.delay_line import DelayLine
from tests.support.game import Game, NoSuchPositionError
from tests.support.servers import RedisServer, Site

TABLES = 40
QUIET_TABLES = 5
"""Where single milliseconds are measured, the two cores must not be busy."""
REACTION_MS = 600
CLEAR_MARGIN_MS = 15
JITTER_MS = 15
MAX_SECONDS = 900


class Race(NamedTuple):
    lead: float
    """How much sooner seat 1 tapped than seat 0, each timed from its own screen."""
    winner: int
    allowances: tuple[int, int]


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
            while len(races) < count and min(game.players[0].state["left"]) > 10:
                lead = rng.uniform(*leads)
                try:
                    refusals, taps = await game.race((REACTION_MS, REACTION_MS - lead), **stamp)
                except NoSuchPositionError:
                    break
                first, second = (seat.allowance for seat in (await game.stored()).seats)
                races.append(Race(taps[0] - taps[1], refusals.index(None), (first, second)))
            await game.close()

    async with asyncio.timeout(MAX_SECONDS):
        await asyncio.gather(*map(one_table, range(TABLES if all(urls) else QUIET_TABLES)))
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
    near = await run_races(site, (None, None), count // 10, (-100, 100))
    with DelayLine(site.port, 150) as slow:
        progress("A backdating client on loopback against an honest one on 150 ms")
        cheated = await run_races(site, (slow.url, None), count // 20, (-20, 0), at=0)
    worst = min((race for race in cheated if race.winner == 1), key=lambda race: race.lead)
    windows = sorted(max(race.allowances) for race in near)
    return [
        ("Races with a margin of 15 to 100 ms that go to the quicker player", to_the_quicker(fair)),
        ("The same, by arrival", to_the_quicker(by_arrival)),
        (
            "The window on loopback: median, widest",
            f"{windows[len(windows) // 2]}, {windows[-1]} ms",
        ),
        (
            "The most that a backdating client on loopback was late by and still won",
            f"{-worst.lead:.1f} ms, with an allowance of {worst.allowances[1]} ms",
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=1_600)
    count = parser.parse_args().races
    env = {"SPEED_COUNTDOWN_MS": 0, "SPEED_RATE_LIMITS": "off"}
    with closing(RedisServer()) as store, closing(Site(REDIS_URL=store.start().url, **env)) as site:
        print_table(["Measure", "Result"], asyncio.run(measure(site.start(), count)))


if __name__ == "__main__":
    main()
