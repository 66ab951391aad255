"""Talking to a Redis Cluster. Any failure pauses this process until every primary answers."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from redis.asyncio import RedisCluster
from redis.asyncio.cluster import ClusterNode
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.cluster import PRIMARY
from redis.exceptions import RedisClusterException, RedisError

from realtime.errors import WriteRefusedError
from realtime.redis.client import TIMEOUT_S
from realtime.redis.lease_stores import LEASE_SCRIPT, LEASES, Among, LeaseReport, RedisLeases

FAILURES = (RedisError, RedisClusterException, OSError)


class _Client(RedisCluster):
    def get_node(
        self, host: str | None = None, port: int | None = None, node_name: str | None = None
    ) -> ClusterNode | None:
        """redis-py knows only nodes that own a slot, and fails on an ASK redirect to a new one."""
        node, manager = super().get_node(host, port, node_name), self.nodes_manager
        if node is None and host and port:
            node = ClusterNode(host, port, PRIMARY, **manager.connection_kwargs)
            manager.set_nodes(manager.nodes_cache, {node.name: node})
        return node


def connect(url: str) -> RedisCluster:
    """It follows MOVED and ASK, but never retries, which could run a script twice."""
    return _Client.from_url(
        url, retry=Retry(NoBackoff(), 0), socket_timeout=TIMEOUT_S, socket_connect_timeout=TIMEOUT_S
    )


async def call(request: Awaitable[Any]) -> Any:
    try:
        async with asyncio.timeout(2 * TIMEOUT_S):
            return await request
    except FAILURES as error:
        raise WriteRefusedError(
            f"The cluster did not answer: {str(error) or 'timed out'}"
        ) from error


class ClusterLeases(RedisLeases):
    """All leases are in one key, so that shard's clock is the site's."""

    def __init__(self, url: str) -> None:
        self._cluster = connect(url)

    async def take_lease(self, lease: str, ms: int, among: Among = None) -> LeaseReport:
        # Without this, play would resume and pause again for as long as another shard was down.
        await call(self._cluster.ping(target_nodes=RedisCluster.PRIMARIES))
        return await super().take_lease(lease, ms, among)

    async def end_lease(self, lease: str) -> None:
        await call(self._cluster.zrem(LEASES, lease))

    async def reconnect(self) -> None:
        """Learn where the slots are now."""
        await call(self._cluster.initialize())  # In case the first connection failed.
        await call(self._cluster.nodes_manager.initialize())

    async def aclose(self) -> None:
        await self._cluster.aclose()

    async def _run(self, *arguments: str | int) -> Any:
        return await call(
            self._cluster.execute_command("EVAL", LEASE_SCRIPT, 1, LEASES, *arguments)
        )
