"""The Redis store.

speed:table:ID   string       the revision, then the state
speed:due        sorted set   table ids, by when each next needs attention
"""

import asyncio
import contextlib
from collections.abc import Sequence
from typing import Any

import hiredis
from redis.asyncio import BlockingConnectionPool
from redis.exceptions import RedisError

from games.live.stores.base import REVISION_BYTES, Stored, Write
from games.live.stores.batches import Batches
from realtime.errors import UnavailableError
from realtime.redis.client import TIMEOUT_S, call
from realtime.redis.lease_stores import RedisLeases

TABLE, DUE = "speed:table:", "speed:due"

# A key of the wrong type reads as absent, so that it is overwritten and cannot fail a whole batch.
_REVISION = f"""
local function revision(key)
  local head = redis.pcall('GETRANGE', key, 0, {REVISION_BYTES - 1})
  return type(head) == 'string' and head or ''
end
"""

COMMIT_SCRIPT = f"""{_REVISION}
local done = {{}}
for i = 2, #KEYS do
  local key, expected, value, due = KEYS[i], ARGV[3 * i - 5], ARGV[3 * i - 4], ARGV[3 * i - 3]
  local id = string.match(key, 'table:(.*)$')
  if revision(key) ~= expected then
    done[i - 1] = 0
  elseif value == '' then
    redis.call('DEL', key)
    redis.call('ZREM', KEYS[1], id)
    done[i - 1] = 1
  else
    redis.call('SET', key, value)
    redis.call('ZADD', KEYS[1], due, id)
    done[i - 1] = 1
  end
end
return done
"""

REVISIONS_SCRIPT = f"""{_REVISION}
local found = {{}}
for i, key in ipairs(KEYS) do found[i] = revision(key) end
return found
"""


def script_arguments(write: Write) -> tuple[bytes, bytes, int]:
    _, expected, new, due = write
    return expected or b"", new.revision + new.data if new else b"", due


class _Committer:
    """The hot path, on its own connection, since redis-py's client costs more than the call."""

    def __init__(self, url: str) -> None:
        pool = BlockingConnectionPool.from_url(url, socket_timeout=None)
        self._connection = pool.make_connection()  # type: ignore[no-untyped-call]
        self._script = ""
        self._in_use = asyncio.Lock()
        self.must_reconnect = False

    async def write(self, batch: Sequence[Write]) -> Sequence[bool]:
        async with self._in_use:
            try:
                return [bool(done) for done in await call(self._write(batch))]
            except UnavailableError:
                await self.aclose()
                raise

    async def aclose(self) -> None:
        await self._connection.disconnect(nowait=True)

    async def _write(self, batch: Sequence[Write]) -> Any:
        connection = self._connection
        keys = [TABLE + write[0] for write in batch]
        arguments = [argument for write in batch for argument in script_arguments(write)]
        async with asyncio.timeout(TIMEOUT_S):
            if self.must_reconnect:
                self.must_reconnect = False
                await self.aclose()
            if not connection.is_connected or await self._was_dropped():
                await connection.send_command("SCRIPT", "LOAD", COMMIT_SCRIPT)
                self._script = await connection.read_response()
            command: Any = "EVALSHA", self._script, len(keys) + 1, DUE, *keys, *arguments
            await connection.send_packed_command(hiredis.pack_command(command), check_health=False)
            return await connection.read_response()

    async def _was_dropped(self) -> bool:
        """Whether Redis closed the connection while it was idle."""
        with contextlib.suppress(RedisError):
            if not await self._connection.can_read():
                return False
        await self.aclose()
        return True


class RedisStore(RedisLeases):
    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._committer = _Committer(url)
        # One call each would use up the pool when all tables load at once.
        self._loads = Batches(self._load_all)
        self._revisions = self._redis.register_script(REVISIONS_SCRIPT)

    async def load(self, table_id: str) -> Stored | None:
        value = await self._loads.ask(TABLE + table_id)
        return Stored(value[:REVISION_BYTES], value[REVISION_BYTES:]) if value else None

    async def commit(self, writes: Sequence[Write]) -> Sequence[bool]:
        return await self._committer.write(writes)

    async def revisions(self, table_ids: Sequence[str]) -> list[bytes | None]:
        found = await call(self._revisions([TABLE + table_id for table_id in table_ids]))
        return [revision or None for revision in found]

    async def overdue(self, before: int, limit: int = -1) -> list[str]:
        found = await call(self._redis.zrangebyscore(DUE, "-inf", before, 0, limit))
        return [table_id.decode() for table_id in found]

    async def reconnect(self) -> None:
        self._committer.must_reconnect = True  # Not at once: a write may be in flight.
        await super().reconnect()

    async def aclose(self) -> None:
        self._loads.close()
        await self._committer.aclose()
        await super().aclose()

    async def _load_all(self, keys: list[str]) -> list[bytes | None]:
        # Unlike GET, MGET reads a key of the wrong type as absent.
        return list(await call(self._redis.mget(keys)))
