"""Random kills during play, on loopback: python -m bench.soak [--tables N] [--kills N]

Simulated players keep what their screens showed. At the end, SQL must hold exactly that.
"""

import argparse
import asyncio
import contextlib
import os
import signal
import sys
from collections import Counter
from contextlib import closing
from random import Random
from typing import Any

import redis
from websockets.exceptions import ConnectionClosed

from bench.report import print_table, progress
from tests.support.players import Visitor, eventually, open_table
from tests.support.servers import PostgresServer, RedisServer, Site

THINK_S = 0.35
KILL_GAP_S = (3, 7)
IDLE_MS = 40_000
MAX_SECONDS = 1_800

Results = dict[tuple[str, int, int], tuple[int, int]]
"""Winner and duration, by table, match and round."""


class Soak:
    def __init__(self, site: Site, store: RedisServer) -> None:
        self.site, self.store = site, store
        self.seen: Results = {}
        self.counts: Counter[str] = Counter()
        self.stopping = False

    async def play(self, visitor: Visitor, table: str) -> None:
        version = -1
        while not self.stopping:
            player = await visitor.sit_when_possible(table, patience=120)
            with contextlib.suppress(ConnectionError, ConnectionClosed, TimeoutError):
                await player.send("ready")
                while not self.stopping:
                    await player.keep_playing(self._match_is_over, think=THINK_S)
                    if not self.stopping:
                        await player.send("rematch")
                        await player.until(lambda new, old=player.state: new is not old)
            await player.close()
            self.counts["connections"] += 1
            for state in player.received("state"):
                self.counts["versions that fell"] += state["version"] < version
                version = state["version"]
                self._note(table.split("/")[2], state)

    async def kill(self, times: int) -> None:
        rng = Random(1)
        for number in range(1, times + 1):
            await asyncio.sleep(rng.uniform(*KILL_GAP_S))
            [victim] = rng.choices(["a worker", "Redis", "the whole server"], [7, 2, 1])
            progress(f"{number} of {times}: {victim}")
            self.counts[victim] += 1
            await asyncio.to_thread(self._kill, victim, rng)
        await asyncio.sleep(max(KILL_GAP_S))
        self.stopping = True

    def saved(self) -> Results:
        rows = self.site.sql(
            "SELECT series_id, m.number, r.number, r.winner, duration_ms"
            " FROM games_round r JOIN games_match m ON m.id = match_id"
        )
        return {
            (str(table), match, round_): (winner, ms) for table, match, round_, winner, ms in rows
        }

    def _kill(self, victim: str, rng: Random) -> None:
        if victim == "a worker":
            os.kill(rng.choice(self.site.worker_pids), signal.SIGKILL)
        else:
            server = self.store if victim == "Redis" else self.site
            server.kill()
            server.start()

    def _match_is_over(self, state: dict[str, Any]) -> bool:
        return self.stopping or (state["phase"] == "over" and not state["rematch"][state["seat"]])

    def _note(self, table: str, state: dict[str, Any]) -> None:
        for number, round_ in enumerate(state["rounds"], 1):
            result = round_["winner"], round_["ms"]
            earlier = self.seen.setdefault((table, state["match"], number), result)
            self.counts["results that changed on screen"] += earlier != result


async def run(soak: Soak, tables: int, kills: int) -> bool:
    progress(f"Opening {tables} tables")
    seats = [
        (visitor, table)
        for *visitors, table in (open_table(soak.site.url) for _ in range(tables))
        for visitor in visitors
    ]
    async with asyncio.timeout(MAX_SECONDS):
        await asyncio.gather(soak.kill(kills), *(soak.play(*seat) for seat in seats))
        progress("Waiting for the tables to close")
        while soak.site.sql("SELECT 1 FROM games_series WHERE closed_at IS NULL"):
            progress(".")
            await asyncio.sleep(10)
    with redis.Redis.from_url(soak.store.url) as store:
        with contextlib.suppress(TimeoutError):
            await eventually(lambda: store.keys() == [b"speed:leases"])
        left_behind = len(set(store.keys()) - {b"speed:leases"})
    saved, counts = soak.saved(), soak.counts
    endings = soak.site.sql(
        "SELECT count(*) FROM games_match WHERE ending NOT IN ('played', 'abandoned')"
    )
    faults = {
        "Rounds seen but missing or different in SQL": len(soak.seen.items() - saved.items()),
        "Rounds in SQL that neither player saw": len(saved.keys() - soak.seen.keys()),
        "Results that changed on screen": counts["results that changed on screen"],
        "Versions that fell": counts["versions that fell"],
        "Matches decided other than by play": endings[0][0],
        "Keys left in Redis": left_behind,
        "Tracebacks logged": soak.site.output.count("Traceback"),
    }
    killed = ", ".join(
        f"{what} {counts[what]}" for what in ("a worker", "Redis", "the whole server")
    )
    facts = {
        "Kills": killed,
        "Connections made": counts["connections"],
        "Rounds seen": len(soak.seen),
    }
    print_table(["Measure", "Result"], (facts | faults).items())
    return bool(soak.seen) and not any(faults.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--kills", type=int, default=50)
    options = parser.parse_args()
    env = {
        "SPEED_COUNTDOWN_MS": 200,
        "SPEED_INTERMISSION_MS": 200,
        "SPEED_IDLE_MS": IDLE_MS,
        "SPEED_RATE_LIMITS": "off",
    }
    with closing(RedisServer()) as store, closing(PostgresServer()) as postgres:
        urls = {"REDIS_URL": store.start().url, "DATABASE_URL": postgres.start().url}
        with closing(Site("--workers", 2, **urls, **env)) as site:
            passed = asyncio.run(run(Soak(site.start(), store), options.tables, options.kills))
    sys.exit(not passed)


if __name__ == "__main__":
    main()
