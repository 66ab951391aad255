"""The faults that the soak chooses from. Each blocks until it is over."""

import os
import signal
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from random import Random

from tests.support import faults
from tests.support.machine import wait_until
from tests.support.managed_redis import CLOCK_KEY, ManagedRedis, ask
from tests.support.servers import PostgresServer, RedisServer, Site

FAULT_S = (1, 5)
HOUR_S = 3_600


class Faults:
    kinds: dict[str, dict[str, int]]
    """How many times each comes up in one pass."""

    def __init__(self, site: Site, rng: Random) -> None:
        self.site, self._rng = site, rng

    def choose(self, count: int) -> list[tuple[str, str]]:
        """Whole passes, shuffled, so that a short run meets every fault too."""
        one_pass = [
            (kind, what) for kind, each in self.kinds.items() for what in Counter(each).elements()
        ]
        chosen: list[tuple[str, str]] = []
        while len(chosen) < count:
            chosen += self._rng.sample(one_pass, len(one_pass))
        return chosen[:count]

    def cause(self, kind: str, what: str) -> None:
        raise NotImplementedError

    def left_in_store(self) -> int:
        raise NotImplementedError

    def _hold(self, fault: AbstractContextManager[None]) -> None:
        with fault:
            time.sleep(self._rng.uniform(*FAULT_S))

    def _workers(self) -> list[int]:
        return list(wait_until(lambda: self.site.worker_pids, "a worker"))


class LaptopFaults(Faults):
    """For one worker with SQLite and no Redis."""

    kinds = {
        "kill": {"the worker": 2, "the whole server": 2},
        "end": {"SIGINT": 1, "SIGHUP": 1},
        "stop": {"everything": 2},
        "database": {"locked": 2},
        "disk": {"full": 2},
    }

    def cause(self, kind: str, what: str) -> None:
        site, workers = self.site, self._workers()
        match kind, what:
            case "kill", "the worker":
                os.kill(workers[0], signal.SIGKILL)
            case "kill", _:
                site.kill()
                site.start()
            case "end", _:
                os.killpg(site.process.pid, signal.Signals[what])
                site.process.wait(60)
                site.start()
            case "stop", _:
                self._hold(faults.stopped(*workers, site.process.pid))
            case "database", _:
                self._hold(faults.sqlite_locked(site))
            case _:
                self._hold(faults.disk_full(*workers))
        site.wait_until_healthy()  # Or a worker that is still starting would meet most faults.

    def left_in_store(self) -> int:
        with closing(sqlite3.connect(self.site.data_dir / "live.db")) as store:
            return len(store.execute("SELECT id FROM tables").fetchall())


class HostedFaults(Faults):
    """For two workers with PostgreSQL, and a Redis with a replica."""

    kinds = {
        "kill": {"a worker": 3, "Redis": 2, "the whole server": 1},
        "stop": {"a worker": 2, "every worker": 1, "Redis": 1, "everything": 2},
        "database": {"down": 1, "hung": 1, "locked": 1},
        "clock": {"back": 1, "forward": 1},
        "Redis": {"full": 2, "failover": 2},
    }

    def __init__(
        self, site: Site, store: ManagedRedis, database: PostgresServer, rng: Random
    ) -> None:
        super().__init__(site, rng)
        self._store, self._database = store, database

    def cause(self, kind: str, what: str) -> None:
        causes: dict[str, Callable[[str], None]] = {
            "kill": self._kill,
            "stop": self._stop,
            "database": self._fail_database,
            "clock": self._step_clock,
            "Redis": self._fail_redis,
        }
        causes[kind](what)

    def left_in_store(self) -> int:
        return len(set(ask(self._store.primary, "KEYS", "*")) - {b"speed:leases", CLOCK_KEY})

    def _kill(self, what: str) -> None:
        if what == "a worker":
            os.kill(self._rng.choice(self._workers()), signal.SIGKILL)
            return
        server: RedisServer | Site = self._store.primary if what == "Redis" else self.site
        server.kill()
        server.start()

    def _stop(self, what: str) -> None:
        workers, redis = self._workers(), self._store.primary.process.pid
        pids = {
            "a worker": [self._rng.choice(workers)],
            "every worker": workers,
            "Redis": [redis],
            "everything": [*workers, redis, self.site.process.pid],
        }
        self._hold(faults.stopped(*pids[what]))

    def _fail_database(self, what: str) -> None:
        if what == "locked":
            table = self._rng.choice(["django_session", "games_series"])
            self._hold(faults.table_locked(self._database.url, table))
        elif what == "hung":
            self._hold(faults.postgres_hung(self._database))
        else:
            self._hold(self._database.down())

    def _step_clock(self, what: str) -> None:
        self._store.set_clock(HOUR_S if what == "forward" else -HOUR_S)
        time.sleep(self._rng.uniform(*FAULT_S))
        self._store.set_clock(0)

    def _fail_redis(self, what: str) -> None:
        if what == "full":
            self._hold(faults.redis_full(self._store.primary))
        else:
            self._store.fail_over()
