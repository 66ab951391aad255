"""Races over real sockets, on loopback: python -m bench.races [--races N] [--only WORD]"""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager, closing
from random import Random
from statistics import mean
from typing import Any

from bench.report import print_table, progress
from tests.support import races
from tests.support.delay_line import DelayLine
from tests.support.game import Game
from tests.support.machine import ROOT
from tests.support.players import Visitor
from tests.support.races import Race
from tests.support.servers import RedisServer, Site

TABLES = 16
MARGINS_MS = (30, 60)
CLEAR_MARGIN_MS = 15
JITTER_MS = 15
SPIKE_MS, SPIKE_GAP_S = 200, 3
STALLS_MS = (300, 800)
BLIND_ROUNDS, BLIND_FLIPS = 26, 60
MAX_SECONDS = 1_800

Seated = tuple[Game, list[DelayLine]]
Row = tuple[str, str]
rng = Random(1)


def share(right: int, whole: int) -> str:
    return f"{right / whole:.1%} ({right:,} of {whole:,})"


def to_the_earlier(found: Sequence[Race]) -> str:
    clear = [race for race in found if abs(race.lead) >= CLEAR_MARGIN_MS]
    return share(sum(race.is_right for race in clear), len(clear))


def by_seat(found: Sequence[Race], names: tuple[str, str]) -> str:
    earlier = ([race for race in found if (race.lead > 0) == seat] for seat in (0, 1))
    return ", ".join(
        f"{name} {to_the_earlier(own)}" for name, own in zip(names, earlier, strict=True)
    )


def either_way() -> float:
    return rng.choice((-1, 1)) * rng.uniform(*MARGINS_MS)


class Bench:
    def __init__(self, site: Site, other: Site, store: RedisServer, count: int) -> None:
        self.site, self.other, self.store, self.count = site, other, store, count

    @asynccontextmanager
    async def tables(
        self, links: tuple[int, int], *, jitter: int = 0, apart: bool = False, **options: Any
    ) -> AsyncIterator[list[Seated]]:
        """Each seat has a delay line of its own. `apart` puts the two on different servers."""
        ports = (self.site.port, (self.other if apart else self.site).port)
        with ExitStack() as stack:
            seated = []
            for _ in range(options.pop("tables", TABLES)):
                lines = [
                    stack.enter_context(DelayLine(port, ms, jitter, seed=rng.random()))
                    for port, ms in zip(ports, links, strict=True)
                ]
                urls = [line.url for line in lines]
                seated.append((await Game.start(self.site, urls, **options), lines))
            await asyncio.gather(*(game.measured() for game, _ in seated))
            yield seated
            await asyncio.gather(*(game.close() for game, _ in seated))

    async def repeat(
        self,
        seated: list[Seated],
        one: Callable[..., Awaitable[Race]],
        count: int,
        gap_s: float = 0,
    ) -> list[Race]:
        """Each table stages races by itself, at most one in `gap_s`."""
        found: list[Race] = []

        async def keep_racing(game: Game, lines: list[DelayLine]) -> None:
            await asyncio.sleep(rng.uniform(0, SPIKE_GAP_S))
            while len(found) < count:
                next_at = time.monotonic() + gap_s
                await races.set_stage(game)
                found.append(await one(game, lines))
                await asyncio.sleep(next_at - time.monotonic())

        await asyncio.gather(*(keep_racing(*each) for each in seated))
        return found

    async def steady(self, *, apart: bool = False) -> str:
        async def one(game: Game, _: object) -> Race:
            await races.turn_up(game)
            return await races.race(game, 500, rng.uniform(-100, 100))

        async with self.tables((20, 150), jitter=JITTER_MS, apart=apart, tables=30) as seated:
            return to_the_earlier(await self.repeat(seated, one, self.count * (2 if apart else 8)))

    async def held_tap(self, ms: int, **options: Any) -> str:
        async def one(game: Game, lines: list[DelayLine]) -> Race:
            await races.turn_up(game)
            start = time.monotonic() + 0.3
            lines[1].hold(start, ms)
            return await races.race_at(
                game, start + rng.uniform(0, ms) / 1000, rng.uniform(*MARGINS_MS)
            )

        async with self.tables((20, 20), **options) as seated:
            return to_the_earlier(await self.repeat(seated, one, self.count, SPIKE_GAP_S))

    async def held_card(self, ms: int) -> str:
        """The hold begins before the card is sent, so its true length is known only afterwards."""
        counted: list[Race] = []

        async def one(game: Game, lines: list[DelayLine]) -> Race:
            lines[1].hold(time.monotonic(), rng.uniform(0, ms) + 40, ["down"])
            await races.turn_up(game)
            held_s = game.players[1].cards_shown_at - game.players[0].cards_shown_at
            race = await races.race(game, 500, rng.uniform(*MARGINS_MS))
            if held_s * 1000 <= ms:
                counted.append(race)
            return race

        async with self.tables((20, 20)) as seated:
            await self.repeat(seated, one, self.count, SPIKE_GAP_S)
        return to_the_earlier(counted)

    async def stalled(self, pids: list[int], links: tuple[int, int], **options: Any) -> list[Race]:
        """Every table taps during the same stop."""
        found: list[Race] = []
        async with self.tables(links, **options) as seated:
            games = [game for game, _ in seated]
            while len(found) < self.count:
                await asyncio.gather(*map(races.set_stage, games))
                await asyncio.gather(*map(races.turn_up, games))
                start, ms = time.monotonic() + 0.3, rng.uniform(*STALLS_MS)
                moments = (start + rng.uniform(0, ms) / 1000 for _ in games)
                taps = (races.race_at(game, next(moments), either_way()) for game in games)
                _, *done = await asyncio.gather(races.stop_for(pids, start, ms), *taps)
                found += done
        return found

    async def worker_stops(self, links: tuple[int, int]) -> str:
        found = await self.stalled(self.site.worker_pids, links)
        return (
            by_seat(found, ("fast link", "slow link"))
            if links[0] != links[1]
            else to_the_earlier(found)
        )

    async def redis_stops(self) -> str:
        return to_the_earlier(await self.stalled([self.store.process.pid], (20, 20), apart=True))

    async def refills(self, link_ms: int, *, spiky: bool) -> str:
        """The mean from a tap to its refill. A median would jump: about half are contested."""
        waits: list[float] = []

        async def play(game: Game, lines: list[DelayLine]) -> None:
            spike_at = time.monotonic() + rng.uniform(0, SPIKE_GAP_S)
            while len(waits) < self.count and min(game.players[0].state["left"]) > 3:
                if spiky and time.monotonic() > spike_at + SPIKE_MS / 1000:
                    spike_at += SPIKE_GAP_S
                    lines[1].hold(spike_at, SPIKE_MS)
                seat = len(waits) % 2
                await asyncio.sleep(rng.uniform(0.2, 0.5))
                if moves := game.players[seat].moves:
                    tapped_at = time.monotonic()
                    await game.players[seat].play_and_wait(*moves[0])
                    waits.append((time.monotonic() - tapped_at) * 1000)
                    await game.agree()
                else:
                    await game.flip()

        async with self.tables((link_ms, link_ms)) as seated:
            await asyncio.gather(*(play(*each) for each in seated))
        return f"{mean(waits):.0f} ms ({len(waits)} plays)"

    async def cheat(self, kind: type, links: tuple[int, int], late_ms: int) -> str:
        shown = []

        async def one(game: Game, _: object) -> Race:
            await races.turn_up(game)
            race = await races.race(game, 600, -late_ms)
            if race.winner == 1:
                shown.append(game.players[0].state["links"][1])
            return race

        async with self.tables(links, kinds=(None, kind), tables=5) as seated:
            found = await self.repeat(seated, one, self.count // 4)
        link = f", its link showing {min(shown)} ms or more" if shown else ""
        return share(len(shown), len(found)) + link

    async def blind(self) -> str:
        async def one_round() -> int:
            visitor = Visitor(self.site.url)
            player = await visitor.sit(
                await asyncio.to_thread(visitor.go, "/play/bot/", level="quick")
            )
            # It can hold every card that fits and never play one, so a round may have no end.
            await races.tap_blindly(
                player, lambda state: state["rounds"] or state["flips"] > BLIND_FLIPS
            )
            await player.close()
            return int(player.state["score"][0])

        return share(
            sum(await asyncio.gather(*(one_round() for _ in range(BLIND_ROUNDS)))), BLIND_ROUNDS
        )

    def measures(self) -> dict[str, Callable[[], Awaitable[str]]]:
        return {
            "Steady links of 20 and 150 ms with jitter, margins of 15 to 100 ms": self.steady,
            "The same, with the seats on two servers": lambda: self.steady(apart=True),
            "A tap during a hold of 200 ms, every 3 s": lambda: self.held_tap(SPIKE_MS),
            "The same, from clients that do not send `at` in pongs": lambda: self.held_tap(
                SPIKE_MS, pong="released"
            ),
            "A tap during a hold of 300 ms, every 3 s": lambda: self.held_tap(300),
            "The card held on its way down for up to 300 ms, every 3 s": lambda: self.held_card(
                300
            ),
            "The worker stops for 300 to 800 ms, links of 20 and 150 ms": lambda: self.worker_stops(
                (20, 150)
            ),
            "The worker stops as long, equal links": lambda: self.worker_stops((20, 20)),
            "Redis stops as long, seats on two servers": self.redis_stops,
            "Mean wait for a refill, links of 20 ms, one with those 200 ms holds": lambda: (
                self.refills(20, spiky=True)
            ),
            "Mean wait for a refill on loopback": lambda: self.refills(0, spiky=False),
            "Mean wait for a refill, links of 150 ms": lambda: self.refills(150, spiky=False),
            "Cheat's wins: 200 ms late, backdating, delaying one pong in four by 290 ms": lambda: (
                self.cheat(races.PongDelayer, (10, 10), 200)
            ),
            "Cheat's wins: 60 ms late, backdating, against a link of 150 ms": lambda: self.cheat(
                races.Backdater, (150, 0), 60
            ),
            "Cheat's wins: rounds of tapping blindly 8 times a second, against `quick`": self.blind,
        }


async def measure(bench: Bench, only: str) -> list[Row]:
    rows = []
    async with asyncio.timeout(MAX_SECONDS):
        for name, run in bench.measures().items():
            if only.lower() in name.lower():
                rows.append((name, await run()))
                progress(": ".join(rows[-1]))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=300, help="for each row; more on steady links")
    parser.add_argument("--only", default="", help="the rows whose names hold this")
    parser.add_argument(
        "--wait",
        choices=["always", "never"],
        help="have every tap wait for the other seat's pong, or none, whatever that seat holds",
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        store = stack.enter_context(closing(RedisServer())).start()
        env = {"SPEED_COUNTDOWN_MS": 0, "SPEED_RATE_LIMITS": "off", "REDIS_URL": store.url}
        if options.wait:
            env |= {"DJANGO_SETTINGS_MODULE": "bench.load.probe", "PYTHONPATH": str(ROOT)}
            env["BENCH_VARIANT"] = f"{options.wait}-wait"
        site = stack.enter_context(closing(Site(**env))).start()
        other = stack.enter_context(closing(Site(SPEED_DATA_DIR=site.data_dir, **env))).start()
        rows = asyncio.run(measure(Bench(site, other, store, options.races), options.only))
    print_table(["Condition", "Result"], rows)


if __name__ == "__main__":
    main()
