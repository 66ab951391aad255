"""Where leases are kept. Times are milliseconds since 1970, on the store's clock.

speed:leases     sorted set   running leases, by when each lapses

The lock on a site-wide job is a lease too, called `job:NAME`.
"""

import time
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, Protocol, TypeAlias

from realtime.redis.client import call, connect, reconnect

LEASES = "speed:leases"
JOB = "job:"
CLOCK_SLACK_MS = 200
MAX_GAP_MS = 1_000
"""A lease that goes unrenewed for longer shows that its process, or the store, was held up."""

# The ZADD comes before any other write, because only then does a full Redis refuse the script.
# A lease that ends later than a new one dates from before the clock was set back, and is removed.
# Leases stay out of the append-only file, or an idle site would keep the disk busy.
LEASE_SCRIPT = f"""
local time = redis.call('TIME')
redis.set_repl(redis.REPL_REPLICA)
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local name, ends = ARGV[1], now + ARGV[2]
local old = tonumber(redis.call('ZSCORE', KEYS[1], name))
local running = old ~= nil and old > now and old <= ends + {CLOCK_SLACK_MS}
local taken = running == (ARGV[3] == 'renew')
if taken then redis.call('ZADD', KEYS[1], ends, name) end
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
if ARGV[3] == 'renew' then
  for _, other in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], ends + {CLOCK_SLACK_MS}, '+inf')) do
    if string.sub(other, 1, {len(JOB)}) ~= '{JOB}' then redis.call('ZREM', KEYS[1], other) end
  end
end
local late = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ends - {MAX_GAP_MS})
local found = #ARGV == 3 and redis.call('ZRANGE', KEYS[1], 0, -1) or {{}}
for i = 4, #ARGV do
  if redis.call('ZSCORE', KEYS[1], ARGV[i]) then found[#found + 1] = ARGV[i] end
end
return {{time[1], time[2], found, late, taken and 1 or 0}}
"""

Among: TypeAlias = Collection[str] | None


class LeaseReport(NamedTuple):
    now: float
    leases: frozenset[str]
    """Every lease that is running, or those of `among` that are."""
    any_late: bool = False
    """Whether another process's has gone unrenewed for `MAX_GAP_MS`."""


class LeaseStore(Protocol):
    async def take_lease(self, lease: str, ms: int, among: Among = None) -> LeaseReport: ...

    async def renew_lease(self, lease: str, ms: int, among: Among = None) -> LeaseReport:
        """Extend `lease` if it is still running. One that has lapsed stays lapsed."""

    async def end_lease(self, lease: str) -> None: ...

    async def try_lock(self, job: str, ms: int) -> bool:
        """True for one caller, and then for none until `ms` have passed."""

    async def reconnect(self) -> None:
        """Make every connection again: after a failover, the old ones lead to a replica."""

    async def aclose(self) -> None: ...


def wall_ms() -> float:
    return time.time() * 1000


class MemoryLeases:
    """For a machine without Redis, and so with one process."""

    def __init__(self, clock: Callable[[], float] = wall_ms) -> None:
        self._clock = clock
        self._leases: dict[str, float] = {}

    async def take_lease(self, lease: str, ms: int, among: Among = None) -> LeaseReport:
        self._leases[lease] = self._clock() + ms
        return await self.renew_lease(lease, ms, among)

    async def renew_lease(self, lease: str, ms: int, among: Among = None) -> LeaseReport:
        now = self._clock()
        self._leases = {name: ends for name, ends in self._leases.items() if ends > now}
        if lease in self._leases:
            self._leases[lease] = now + ms
        running = frozenset(self._leases)
        return LeaseReport(now, running.intersection(among) if among else running)

    async def end_lease(self, lease: str) -> None:
        self._leases.pop(lease, None)

    async def try_lock(self, job: str, ms: int) -> bool:
        free = not 0 < self._leases.get(JOB + job, 0) - self._clock() <= ms
        if free:
            await self.take_lease(JOB + job, ms)
        return free

    async def reconnect(self) -> None:
        """There is no connection to make."""

    async def aclose(self) -> None:
        """There is no connection to close."""


class RedisLeases:
    def __init__(self, url: str) -> None:
        self._url = url
        self._redis = connect(url)
        self._lease = self._redis.register_script(LEASE_SCRIPT)

    async def take_lease(self, lease: str, ms: int, among: Among = None) -> LeaseReport:
        return await self._set_lease(lease, ms, "take", among)

    async def renew_lease(self, lease: str, ms: int, among: Among = None) -> LeaseReport:
        return await self._set_lease(lease, ms, "renew", among)

    async def end_lease(self, lease: str) -> None:
        await call(self._redis.zrem(LEASES, lease))

    async def try_lock(self, job: str, ms: int) -> bool:
        *_, added = await self._run(JOB + job, ms, "turn", JOB + job)
        return bool(added)

    async def reconnect(self) -> None:
        await reconnect(self._redis, self._url)

    async def aclose(self) -> None:
        await self._redis.aclose()

    async def _run(self, *arguments: str | int) -> Any:
        return await call(self._lease([LEASES], arguments))

    async def _set_lease(self, lease: str, ms: int, condition: str, among: Among) -> LeaseReport:
        answer = await self._run(lease, ms, condition, *among or ())
        seconds, micros, leases, late, _ = answer
        now = int(seconds) * 1000 + int(micros) / 1000
        any_late = any(not name.decode().startswith(JOB) for name in late)
        return LeaseReport(now, frozenset(name.decode() for name in leases), any_late)
