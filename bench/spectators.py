"""What a crowd costs one table's players: python -m bench.spectators [--spectators N]"""

import argparse
import asyncio
import contextlib
import multiprocessing
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from ctypes import c_longlong
from random import Random
from statistics import median, quantiles

from websockets.asyncio.client import ClientConnection

from bench.load.machine import Cores, allow_sockets, cpu_seconds
from bench.report import print_table, progress
from tests.support.game import Game
from tests.support.players import Player, Visitor
from tests.support.servers import RedisServer, Site

THINK_S = (0.02, 0.25)
"""Far quicker than people, and whatever the other seat does, so that taps meet a fan-out."""
SITE = {"SPEED_COUNTDOWN_MS": 0, "SPEED_INTERMISSION_MS": 0}

rng = Random(1)


class Sample:
    def __init__(self) -> None:
        self.waits_ms: list[float] = []
        self.windows_ms: list[int] = []
        self.cpu_s = self.seconds = 0.0
        self.states = 0

    @property
    def p99(self) -> float:
        return quantiles(self.waits_ms, n=100, method="inclusive")[98]

    def row(self, spectators: int) -> list[str]:
        return [
            *(f"{count:,}" for count in (spectators, len(self.waits_ms))),
            *(f"{ms:.1f}" for ms in (median(self.windows_ms), median(self.waits_ms), self.p99)),
            f"{self.cpu_s / self.seconds:.0%}",
            f"{self.states / self.seconds:,.0f}",
        ]


def run_crowd(url: str, link: str, size: int, states: c_longlong) -> None:
    """In a process of its own that gives way, or the players would be timing its reading."""
    os.nice(19)

    async def read(socket: ClientConnection) -> None:
        while True:
            if (await socket.recv(decode=False)).startswith(b'{"type":"state"'):
                states.value += 1

    async def watch() -> None:
        visitor = Visitor(url)
        sockets = [await visitor.open_socket(f"/ws{link}") for _ in range(size)]
        await asyncio.gather(*map(read, sockets))

    asyncio.run(watch())


@contextlib.contextmanager
def crowd(url: str, link: str, size: int) -> Iterator[c_longlong]:
    """Gives the count of the states that it has read."""
    context = multiprocessing.get_context("spawn")
    states = context.RawValue(c_longlong)
    if not size:
        yield states
        return
    process = context.Process(target=run_crowd, args=(url, link, size, states), daemon=True)
    process.start()
    try:
        yield states
    finally:
        process.terminate()
        process.join()


async def play(player: Player, other: Player, until: float, sample: Sample) -> None:
    """Times each card that lands, from its tap until both seats have been shown it."""
    while time.monotonic() < until:
        await asyncio.sleep(rng.uniform(*THINK_S))
        state, seat = player.state, player.state["seat"]
        if state["phase"] == "over" and not state["rematch"][seat]:
            await player.send("rematch")
        elif state["phase"] == "playing" and player.moves:
            tapped_at = time.monotonic()
            if await player.play_and_wait(*player.moves[0]) is None:
                landed = player.state["version"]
                await other.until(lambda shown, version=landed: shown["version"] >= version)
                sample.waits_ms.append((time.monotonic() - tapped_at) * 1000)
                sample.windows_ms.append(state["window"])
        elif state["phase"] == "playing" and not state["asked"][seat]:
            await player.flip()


async def measure(site: Site, size: int, turns: int, seconds: float) -> dict[int, Sample]:
    """The same table with and without the crowd by turns, so that the machine's moods even out."""
    game = await Game.start(site)
    await game.measured()
    link, pids = game.visitors[0].share(game.table), site.worker_pids or [site.process.pid]
    first, second = game.players
    samples = {0: Sample(), size: Sample()}
    for turn in range(turns):
        for spectators, sample in samples.items():
            progress(f"Turn {turn + 1} of {turns}, {spectators} spectators")
            with crowd(site.url, link, spectators) as states:
                await game.both(watchers=spectators, patience=120)
                started, cpu_s, read = time.monotonic(), cpu_seconds(pids), states.value
                await asyncio.gather(
                    play(first, second, started + seconds, sample),
                    play(second, first, started + seconds, sample),
                )
                sample.seconds += time.monotonic() - started
                sample.cpu_s += cpu_seconds(pids) - cpu_s
                sample.states += states.value - read
                if first.state["watchers"] != spectators:
                    raise SystemExit("Spectators were dropped, so the figures would mislead.")
    await game.close()
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spectators", type=int, default=200)
    parser.add_argument("--turns", type=int, default=4, help="with the crowd, and as many without")
    parser.add_argument("--seconds", type=float, default=45, help="of each turn")
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne")
    options = parser.parse_args()
    if options.spectators < 1:
        parser.error("--spectators must be at least 1")
    allow_sockets(options.spectators)
    cores = Cores(pin=True)
    with ExitStack() as stack:
        with cores.on(cores.server):
            store = stack.enter_context(closing(RedisServer())).start()
            site = Site("--server", options.server, REDIS_URL=store.url, **SITE)
            stack.enter_context(closing(site)).start()
        with cores.on(cores.driver):
            samples = asyncio.run(measure(site, options.spectators, options.turns, options.seconds))
    print_table(
        [
            "Spectators",
            "Plays",
            "Window ms",
            "p50 ms",
            "p99 ms",
            "Share of a core",
            "States sent/s",
        ],
        [sample.row(spectators) for spectators, sample in samples.items()],
    )
    print(f"They add {samples[options.spectators].p99 - samples[0].p99:.1f} ms to the p99.")


if __name__ == "__main__":
    main()
