"""The admin's stats on a full site, and a table beside their first load: python -m bench.admin"""

import argparse
import asyncio
import time
from collections.abc import Iterator
from http import HTTPStatus
from itertools import cycle
from statistics import median, quantiles

from bench.pages import BASELINE, DATABASES, LOADS, run, sign_in_busiest, timed
from bench.report import print_table
from tests.support.players import Player, Visitor, open_table
from tests.support.servers import Site

RANGED = {"Overview": "", "Players": "players/", "Series": "series/", "Fairness": "fairness/"}
SUMMARIES = ("bucket", "playerday", "pairday", "player", "day")
TAP_GAP_S, QUIET_S, MAX_COUNTING_S = 0.1, 25, 1_200

Loads = dict[str, list[float]]


def pages(busiest: int) -> dict[str, str]:
    ranged = {name: f"/admin/stats/{page}?simulated=on" for name, page in RANGED.items()}
    return {
        "The admin's password page": BASELINE,
        **ranged,
        **{f"{name}, all time": f"{path}&start=" for name, path in ranged.items()},
        "Health": "/admin/stats/health/",
        "The busiest player": f"/admin/stats/player/{busiest}/",
        "Users by matches": "/admin/lobby/user/?o=-2",
        "The admin's front page": "/admin/",
    }


def in_turn(boss: Visitor, paths: dict[str, str]) -> Loads:
    _warm_up, *turns = (
        {name: timed(boss, path) for name, path in paths.items()} for _ in range(LOADS + 1)
    )
    return {name: [turn[name] for turn in turns] for name in paths}


def count_history(boss: Visitor) -> None:
    give_up_at = time.monotonic() + MAX_COUNTING_S
    while boss.get("/admin/stats/").raise_for_status().status_code == HTTPStatus.ACCEPTED:
        assert time.monotonic() < give_up_at


async def keep_tapping(players: list[Player], waits: list[float]) -> None:
    """The two take turns, so that no tap waits for a race. Each wait is until the card has gone."""
    for player in cycle(players):
        await asyncio.sleep(TAP_GAP_S)
        state = player.state
        if state["phase"] == "over":
            await player.send("rematch")
        elif state["phase"] == "playing" and player.moves:
            started = time.perf_counter()
            await player.play_and_wait(*player.moves[0])
            waits.append((time.perf_counter() - started) * 1000)
        elif state["phase"] == "playing" and not state["asked"][state["seat"]]:
            await player.flip()


def taken(waits: list[float]) -> str:
    """Empties the list."""
    middle, p99 = median(waits), quantiles(waits, n=100, method="inclusive")[-1]
    text = f"median {middle:.0f}, p99 {p99:.0f}, worst {max(waits):.0f} ms, of {len(waits)}"
    waits.clear()
    return text


async def beside_a_table(
    site: Site, boss: Visitor, paths: dict[str, str]
) -> tuple[dict[str, str], Loads]:
    *visitors, table = open_table(site.url)
    players, waits = [await visitor.sit(table) for visitor in visitors], list[float]()
    tapping = asyncio.create_task(keep_tapping(players, waits))
    await asyncio.sleep(QUIET_S)
    found, started = {"A tap, with no page loading": taken(waits)}, time.monotonic()
    await asyncio.to_thread(count_history, boss)
    found["A tap, during the first load"] = taken(waits)
    found["The first load, with no summaries"] = f"{time.monotonic() - started:.0f} s"
    in_play = await asyncio.to_thread(in_turn, boss, paths)
    found["A tap, during the later loads"] = taken(waits)
    assert not tapping.done(), tapping.exception()
    tapping.cancel()
    for player in players:
        await player.close()
    return found, in_play


def measure(site: Site) -> Iterator[tuple[str, str]]:
    site.env |= {"SPEED_COUNTDOWN_MS": "300", "SPEED_INTERMISSION_MS": "300"}
    boss, played = sign_in_busiest(site)
    [(busiest,)] = site.sql("SELECT id FROM lobby_user WHERE is_superuser")
    paths = pages(busiest)
    quiet = in_turn(boss, paths)
    site.stop()
    for table in SUMMARIES:
        site.sql(f"DELETE FROM stats_{table}")
    at_the_table, in_play = asyncio.run(beside_a_table(site.start(), boss, paths))
    yield "The busiest player's matches", f"{played:,}"
    baseline = median(next(iter(quiet.values())))
    for name, loads in quiet.items():
        ms, busy_ms = median(loads), median(in_play[name])
        yield name, f"{ms:.0f} ms, {ms / baseline:.0f}x; during play {busy_ms:.0f} ms"
    yield "The slowest load during play", f"{max(map(max, in_play.values())):.0f} ms"
    yield from at_the_table.items()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    options = parser.parse_args()
    columns = [run(database, options.matches, measure) for database in options.databases]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table([f"{options.matches:,} matches, median of {LOADS} loads", *options.databases], rows)


if __name__ == "__main__":
    main()
