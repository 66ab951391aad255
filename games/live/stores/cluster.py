"""The Redis Cluster store. A script may touch one slot only, so tables are kept in buckets.

speed:{TAG}:table:ID   string       the revision, then the state
speed:{TAG}:due        sorted set   that bucket's table ids, by when each next needs attention
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count
from typing import Any
from zlib import crc32

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from games.live.stores.base import REVISION_BYTES, Stored, Write
from games.live.stores.batches import Batches
from games.live.stores.redis import COMMIT_SCRIPT, REVISIONS_SCRIPT, script_arguments
from realtime.redis.cluster import ClusterLeases, call

BUCKETS = 256
"""Stored keys depend on it."""


@cache
def bucket_prefixes() -> list[str]:
    """One for each equal range of slots, so that shards with equal ranges get equal shares."""
    found: dict[int, str] = {}
    for tag in map(str, count()):
        found.setdefault(key_slot(tag.encode()) * BUCKETS // REDIS_CLUSTER_HASH_SLOTS, tag)
        if len(found) == BUCKETS:
            break
    return [f"speed:{{{found[bucket]}}}:" for bucket in range(BUCKETS)]


def prefix_of(table_id: str) -> str:
    return bucket_prefixes()[crc32(table_id.encode()) % BUCKETS]


def key_of(table_id: str) -> str:
    return f"{prefix_of(table_id)}table:{table_id}"


def _commit_command(write: Write) -> tuple[Any, ...]:
    keys = f"{prefix_of(write[0])}due", key_of(write[0])
    return "EVAL", COMMIT_SCRIPT, 2, *keys, *script_arguments(write)


class ClusterStore(ClusterLeases):
    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._commands = Batches(self._send)

    async def load(self, table_id: str) -> Stored | None:
        # Unlike GET, MGET reads a key of the wrong type as absent.
        (value,) = await self._commands.ask(("MGET", key_of(table_id)))
        return Stored(value[:REVISION_BYTES], value[REVISION_BYTES:]) if value else None

    async def commit(self, writes: Sequence[Write]) -> Sequence[bool]:
        return [bool(done) for (done,) in await self._send(map(_commit_command, writes))]

    async def revisions(self, table_ids: Sequence[str]) -> list[bytes | None]:
        buckets = defaultdict(list)
        for table_id in table_ids:
            buckets[prefix_of(table_id)].append(table_id)
        asks = (("EVAL", REVISIONS_SCRIPT, len(ids), *map(key_of, ids)) for ids in buckets.values())
        found: dict[str, bytes] = {}
        for ids, revisions in zip(buckets.values(), await self._send(asks), strict=True):
            found.update(zip(ids, revisions, strict=True))
        return [found[table_id] or None for table_id in table_ids]

    async def overdue(self, before: int, limit: int = -1) -> list[str]:
        share = "LIMIT", 0, limit if limit < 0 else limit // BUCKETS + 1
        asks = (("ZRANGEBYSCORE", f"{p}due", "-inf", before, *share) for p in bucket_prefixes())
        return [table_id.decode() for found in await self._send(asks) for table_id in found]

    async def aclose(self) -> None:
        self._commands.close()
        await super().aclose()

    async def _send(self, commands: Iterable[tuple[Any, ...]]) -> list[Any]:
        """The client makes one write to each node."""
        pipeline = self._cluster.pipeline()
        for command in commands:
            pipeline.execute_command(*command)
        return list(await call(pipeline.execute()))
