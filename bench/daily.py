"""The daily deal's clock and its solver: python -m bench.daily [--deals N] [--sockets N]"""

import argparse
import asyncio
import time
from contextlib import closing
from statistics import mean, median

from bench.report import print_table, progress
from practice.daily.solver import solve
from tests.sim.player import Player
from tests.sim.time_trials import Careful, time_posted
from tests.support.delay_line import DelayLine
from tests.support.players import Visitor
from tests.support.servers import RedisServer, Site

LINKS_MS = (20, 250)
THINK_S = 0.7


def row(name: str, quick: list[int], slow: list[int]) -> list[str]:
    gaps = [abs(later / sooner - 1) for sooner, later in zip(quick, slow, strict=True)]
    seconds = (f"{mean(times) / 1000:.2f}" for times in (quick, slow))
    return [name, str(len(gaps)), *seconds, f"{max(gaps):.2%}"]


async def over_a_socket(site: Site, round_trip_ms: int) -> int:
    visitor = Visitor(site.url)
    table = await asyncio.to_thread(visitor.go, "/play/daily/")
    with DelayLine(site.port, round_trip_ms) as line:
        player = await visitor.sit(table, url=line.url)
        await player.until(phase="playing")
        while player.state["phase"] == "playing":
            await asyncio.sleep(THINK_S)
            if moves := player.moves:
                await player.play_and_wait(*moves[0])
            else:
                flips = player.state["flips"]
                await player.flip()
                await player.until(flips=flips + 1)
        await player.close()
    return int(player.state["rounds"][0]["ms"])


async def over_sockets(site: Site, count: int) -> list[list[int]]:
    runs = [asyncio.gather(*(over_a_socket(site, ms) for _ in range(count))) for ms in LINKS_MS]
    return await asyncio.gather(*runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--sockets", type=int, default=5, help="on each link")
    options = parser.parse_args()
    rows = []
    for name, kind in ("Plays ahead", Player), ("Waits for each card", Careful):
        progress(name)
        times = ([time_posted(n, ms, kind) for n in range(options.deals)] for ms in LINKS_MS)
        rows.append(row(f"{name}, simulated clock", *times))
    progress("Real sockets")
    with closing(RedisServer()) as store, closing(Site(REDIS_URL=store.start().url)) as site:
        times = asyncio.run(over_sockets(site.start(), options.sockets))
        rows.append(row("Waits for each card, real sockets", *times))
    print_table(["Player", "Pairs of runs", "Mean s at 20 ms", "At 250 ms", "Largest gap"], rows)

    progress("The solver")
    pars, seconds = [], []
    for number in range(options.deals):
        started = time.process_time()
        pars.append(solve(str(number)))
        seconds.append(time.process_time() - started)
    print(
        f"The solver proves {mean(par.is_proven for par in pars):.0%} of {len(pars)} deals. "
        f"The median par is {median(par.flips for par in pars):.0f} flips. "
        f"A search takes {median(seconds):.2f} s of CPU at the median, {max(seconds):.1f} at most."
    )


if __name__ == "__main__":
    main()
