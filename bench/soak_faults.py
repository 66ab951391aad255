"""The faults that the soak chooses from. Each blocks until it is over."""

import os
import signal
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from random import Random

from tests.support import faults
from tests.support.managed_redis import ManagedRedis
from tests.support.servers import PostgresServer, RedisServer, Site, wait_until

FAULT_S = (1, 5)
HOUR_S = 3_600
KINDS = {
    "kill": {"a worker": 3, "Redis": 2, "the whole server": 1},
    "stop": {"a worker": 2, "every worker": 1, "Redis": 1, "everything": 2},
    "database": {"down": 1, "hung": 1, "locked": 1},
    "clock": {"back": 1, "forward": 1},
    "Redis": {"full": 2, "failover": 2},
}
"""How many times each comes up in one pass."""


def choose(count: int, rng: Random) -> list[tuple[str, str]]:
    """Whole passes, shuffled, so that a short run meets every fault too."""
    one_pass = [(kind, what) for kind in KINDS for what, n in KINDS[kind].items() for _ in range(n)]
    chosen: list[tuple[str, str]] = []
    while len(chosen) < count:
        chosen += rng.sample(one_pass, len(one_pass))
    return chosen[:count]


class Faults:
    def __init__(
        self, site: Site, store: ManagedRedis, database: PostgresServer, rng: Random
    ) -> None:
        self._site, self._store, self._database, self._rng = site, store, database, rng

    def cause(self, kind: str, what: str) -> None:
        causes: dict[str, Callable[[str], None]] = {
            "kill": self._kill,
            "stop": self._stop,
            "database": self._fail_database,
            "clock": self._step_clock,
            "Redis": self._fail_redis,
        }
        causes[kind](what)

    def _kill(self, what: str) -> None:
        if what == "a worker":
            os.kill(self._rng.choice(self._workers()), signal.SIGKILL)
            return
        server: RedisServer | Site = self._store.primary if what == "Redis" else self._site
        server.kill()
        server.start()

    def _stop(self, what: str) -> None:
        workers, redis = self._workers(), self._store.primary.process.pid
        pids = {
            "a worker": [self._rng.choice(workers)],
            "every worker": workers,
            "Redis": [redis],
            "everything": [*workers, redis, self._site.process.pid],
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

    def _hold(self, fault: AbstractContextManager[None]) -> None:
        with fault:
            time.sleep(self._rng.uniform(*FAULT_S))

    def _workers(self) -> list[int]:
        return list(wait_until(lambda: self._site.worker_pids, "a worker"))
