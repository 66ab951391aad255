"""Random faults during play, on loopback: python -m bench.soak [--tables N] [--faults N] [--laptop]

Simulated players keep what their screens showed. At the end, SQL must hold exactly that, and
nothing may have been won by a claim.
"""

import argparse
import asyncio
import contextlib
import sys
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from random import Random
from uuid import UUID

from bench.report import print_table, progress
from bench.soak_faults import Faults, HostedFaults, LaptopFaults
from bench.soak_players import LIMIT_MS, Players, Results
from tests.support.claimer import Claimer
from tests.support.game import Game
from tests.support.managed_redis import ManagedRedis
from tests.support.players import eventually, open_table
from tests.support.servers import PostgresServer, Site

GAP_S = (0.3, 1.7)
SETTLE_S = 6
IDLE_MS = 40_000
MAX_SECONDS_A_FAULT = 15
MAX_OTHER_SECONDS = 300


async def cause_all(faults: Faults, chosen: list[tuple[str, str]], rng: Random) -> None:
    await asyncio.sleep(SETTLE_S)
    for number, (kind, what) in enumerate(chosen, 1):
        progress(f"{datetime.now(UTC):%T.%f} {number} of {len(chosen)}: {kind}, {what}")
        await asyncio.to_thread(faults.cause, kind, what)
        await asyncio.sleep(rng.uniform(*GAP_S))
    await asyncio.sleep(SETTLE_S)


async def try_true_claims(site: Site) -> tuple[str, bool]:
    """The control, since a site that granted no claim would pass the rest. Gives its table too."""
    game = await Game.start(site, kinds=(Claimer, None))
    try:
        await game.players[0].flip()
        await game.players[0].until(score=[1, 0])
        await game.players[1].close()
        await game.players[0].until(result={"winner": 0, "how": "claimed"})
    except TimeoutError:
        return game.id, False
    finally:
        await game.close()
    return game.id, True


def saved_results(site: Site) -> Results:
    rows = site.sql(
        "SELECT series_id, m.number, r.number, r.winner, duration_ms"
        " FROM games_round r JOIN games_match m ON m.id = match_id"
    )
    return {
        (str(UUID(str(table))), match, round_): (winner, ms)
        for table, match, round_, winner, ms in rows
    }


async def left_in_store(faults: Faults) -> int:
    with contextlib.suppress(TimeoutError):
        await eventually(lambda: not faults.left_in_store())
    return faults.left_in_store()


async def run(faults: Faults, rng: Random, options: argparse.Namespace) -> bool:
    players = Players(Random(options.seed))
    site, chosen = faults.site, faults.choose(options.faults)
    progress(f"Opening {options.tables} tables")
    tables = [open_table(site.url) for _ in range(options.tables)]
    async with asyncio.timeout(MAX_OTHER_SECONDS + MAX_SECONDS_A_FAULT * options.faults):
        async with asyncio.TaskGroup() as playing:
            for *visitors, table in tables:
                for visitor in visitors:
                    playing.create_task(players.play(visitor, table))
            await cause_all(faults, chosen, rng)
            control, granted = await try_true_claims(site)
            players.stop()
        progress("Waiting for the tables to close")
        while still_open := site.sql("SELECT 1 FROM games_series WHERE closed_at IS NULL"):
            progress(f"{len(still_open)} open")
            await asyncio.sleep(5)
    seen, counts = players.seen, players.counts
    saved = {key: result for key, result in saved_results(site).items() if key[0] != control}
    decided = site.sql(
        "SELECT ended_at, ending, series_id FROM games_match"
        f" WHERE ending NOT IN ('played', 'abandoned') AND series_id <> '{UUID(control).hex}'"
    )
    for ended_at, ending, table in decided:
        progress(f"{ended_at}: {ending} at table {table}")
    kinds = Counter(kind for kind, _ in chosen)
    facts = {
        "Faults": ", ".join(f"{kind} {kinds[kind]}" for kind in faults.kinds),
        "Connections made": counts["connections"],
        "Drop-outs": counts["drop-outs"],
        "Claims sent": counts["claims"],
        "Rounds seen": len(seen),
    }
    failures = {
        "Rounds seen but missing or different in SQL": len(seen.items() - saved.items()),
        "Rounds in SQL that neither player saw": len(saved.keys() - seen.keys()),
        "Results that changed on screen": counts["results that changed"],
        "Versions that fell": counts["versions that fell"],
        "Rounds won by a claim": len(players.claimed),
        "Matches decided other than by play": len(decided),
        "True claims refused afterwards": int(not granted),
        "Left in the store": await left_in_store(faults),
        "Tracebacks logged": site.output.count("Traceback"),
    }
    print_table(["Measure", "Result"], (facts | failures).items())
    return bool(seen) and not any(failures.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=60)
    parser.add_argument("--faults", "--kills", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--laptop", action="store_true", help="SQLite, and no Redis")
    options = parser.parse_args()
    env = {
        "SPEED_COUNTDOWN_MS": 200,
        "SPEED_INTERMISSION_MS": 200,
        "SPEED_AWAY_MS": LIMIT_MS,
        "SPEED_STALL_MS": LIMIT_MS,
        "SPEED_IDLE_MS": IDLE_MS,
        "SPEED_RATE_LIMITS": "off",
    }
    rng = Random(options.seed)
    faults: Faults
    with contextlib.ExitStack() as servers:
        if options.laptop:
            faults = LaptopFaults(servers.enter_context(closing(Site(PATH="", **env))), rng)
        else:
            store = servers.enter_context(ManagedRedis())
            database = servers.enter_context(closing(PostgresServer())).start()
            site = Site("--workers", 2, REDIS_URL=store.url, DATABASE_URL=database.url, **env)
            faults = HostedFaults(servers.enter_context(closing(site)), store, database, rng)
        faults.site.start()
        passed = asyncio.run(run(faults, rng, options))
    sys.exit(not passed)


if __name__ == "__main__":
    main()
