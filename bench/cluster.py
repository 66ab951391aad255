"""What the size of a site costs one process, on a real Redis Cluster: python -m bench.cluster"""

import argparse
import asyncio
import time
import uuid
from contextlib import ExitStack, closing

import psycopg

from bench.load.machine import cpu_seconds
from bench.report import print_table, progress
from games.live import codec
from games.live.stores.base import Stored
from games.live.stores.cluster import ClusterStore
from games.table.state import Table, seat_for
from realtime.bus import user_topic
from realtime.redis.layer import RedisLayer
from speedsite.config.backends import channel_layers
from tests.support.cluster import Cluster
from tests.support.players import open_table, play_until
from tests.support.servers import PostgresServer, Site

SIZES = (500, 50_000)
NEWS_EVERY_S = 100
"""For each player of the site."""
TABLES_A_PROCESS = 500
PLAYED_TABLES = 300
SETTLE_S = 45
"""Until the hourly housekeeping, which one process does for the site, has had its first turn."""
SETTINGS = {
    "SPEED_REDIS_CLUSTER": "on",
    "SPEED_RATE_LIMITS": "off",
    "SPEED_COUNTDOWN_MS": 0,
    "SPEED_INTERMISSION_MS": 0,
}
FILL = """
from datetime import timedelta
from django.utils import timezone
users = User.objects.bulk_create(User(username=f"elsewhere{{n}}") for n in range(2 * {tables}))
Series.objects.bulk_create(Series(player_0=a, player_1=b) for a, b in zip(users[::2], users[1::2]))
until = timezone.now() + timedelta(hours=1)
Presence.objects.bulk_create(
    Presence(user=user, process=n // 1000, playing=True, expires_at=until)
    for n, user in enumerate(users)
)
"""


class Elsewhere:
    """A site with one idle process, whose tables, players and news are other processes'."""

    def __init__(self, stack: ExitStack, postgres: PostgresServer, tables: int) -> None:
        self.tables = tables
        self.cluster = stack.enter_context(closing(Cluster(replicas=False)))
        self.database = postgres.create_database()
        urls = {"REDIS_URL": self.cluster.url, "DATABASE_URL": self.database}
        self.site = stack.enter_context(closing(Site(**urls, **SETTINGS)))
        self.site.manage("migrate")
        self.site.manage("shell", "-c", FILL.format(tables=tables))
        self.site.sql("ANALYZE")
        asyncio.run(self._store_tables())

    async def _store_tables(self) -> None:
        store, now = ClusterStore(self.cluster.url), int(time.time() * 1000)
        state = codec.encode(Table(now, (seat_for(None), seat_for(None))))
        ids = [str(pk) for (pk,) in self.site.sql("SELECT id FROM games_series")]
        for start in range(0, len(ids), 1_000):
            await store.commit(
                [
                    (pk, None, Stored(uuid.uuid4().bytes, state), now + 3_600_000)
                    for pk in ids[start : start + 1_000]
                ]
            )
        await store.aclose()

    async def keep_busy(self, seconds: float) -> None:
        """Renews the other processes' leases, and sends their players' news."""
        store = ClusterStore(self.cluster.url)
        layer = RedisLayer(**channel_layers(self.cluster.url, cluster=True)["bus"]["CONFIG"])
        leases = [f"other{n}.0" for n in range(self.tables // TABLES_A_PROCESS)]
        for name in leases:
            await store.take_lease(name, 3_000, [name])
        users, end = range(self.tables // NEWS_EVERY_S), time.monotonic() + seconds
        news = [(user_topic(pk), {"type": "lobby.changed", "user": pk}) for pk in users]
        while time.monotonic() < end:
            await asyncio.gather(*(layer.group_send(*each) for each in news), asyncio.sleep(0.5))
            for name in leases:
                await store.renew_lease(name, 3_000, [name])
        await store.aclose()
        await layer.flush()

    def spent(self) -> tuple[float, int]:
        """The worker's CPU seconds, and the rows that PostgreSQL has read for it."""
        with psycopg.connect(self.database) as connection:
            query = "SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_user_tables"
            [(rows,)] = connection.execute(query).fetchall()
        return cpu_seconds(self.site.worker_pids), int(rows)


async def idle_cost(sites: list[Elsewhere], seconds: int) -> None:
    """Side by side, so that a slow spell on the machine touches both."""
    busy = asyncio.gather(*(each.keep_busy(SETTLE_S + seconds) for each in sites))
    await asyncio.sleep(SETTLE_S)
    before = [each.spent() for each in sites]
    await asyncio.sleep(seconds)
    costs = [
        (1000 * (cpu - cpu_before) / seconds, (rows - rows_before) / seconds)
        for (cpu_before, rows_before), (cpu, rows) in zip(
            before, [each.spent() for each in sites], strict=True
        )
    ]
    await busy
    rows = [
        [f"{each.tables:,}", f"{cpu:.1f}", f"{cpu / costs[0][0]:.2f}", f"{read:.0f}"]
        for each, (cpu, read) in zip(sites, costs, strict=True)
    ]
    print_table(["Tables open elsewhere", "CPU ms a second", "Ratio", "SQL rows a second"], rows)


def commits(cluster: Cluster) -> list[int]:
    """Nothing but a commit runs SET."""
    stats = (node.client.info("commandstats") for node in cluster.nodes)
    return [each.get("cmdstat_set", {}).get("calls", 0) for each in stats]


async def spread(elsewhere: Elsewhere) -> None:
    at_once, before = asyncio.Semaphore(10), commits(elsewhere.cluster)

    async def play_a_round() -> None:
        async with at_once:
            *visitors, path = await asyncio.to_thread(open_table, elsewhere.site.url, rounds=1)
            players = [await visitor.sit(path) for visitor in visitors]
            await play_until(lambda state: state["result"], *players)
            for player in players:
                await player.close()

    await asyncio.gather(*(play_a_round() for _ in range(PLAYED_TABLES)))
    made = [now - then for now, then in zip(commits(elsewhere.cluster), before, strict=True)]
    rows = [[shard, f"{n:,}", f"{n / sum(made):.1%}"] for shard, n in enumerate(made, 1)]
    print_table(["Shard", f"Commits from a round at each of {PLAYED_TABLES} tables", "Share"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120, help="how long to idle")
    options = parser.parse_args()
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(PostgresServer())).start()
        progress("Filling two sites")
        sites = [Elsewhere(stack, postgres, tables) for tables in SIZES]
        for each in sites:
            each.site.start()
        progress(f"Idling for {options.seconds} s")
        asyncio.run(idle_cost(sites, options.seconds))
        progress("Playing")
        asyncio.run(spread(sites[0]))


if __name__ == "__main__":
    main()
