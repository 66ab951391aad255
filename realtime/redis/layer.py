"""The channel layer on Redis: channels-redis's pub/sub layer, on connections of our own.

Messages that cannot be delivered are dropped and counted, and never raise.
"""

import asyncio

import msgspec
from channels_redis.pubsub import RedisPubSubChannelLayer, RedisPubSubLoopLayer
from channels_redis.utils import _wrap_close

from realtime import metrics
from realtime.redis.pubsub import ClusterShard, Shard


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    # The stock serializer packs integer keys, and then refuses to unpack them.
    serialize = staticmethod(msgspec.msgpack.encode)
    deserialize = staticmethod(msgspec.msgpack.decode)

    async def reconnect(self) -> None:
        """After a failover, which raises no error: a replica accepts publishers and subscribers."""
        await self._get_layer().shard.reconnect()

    def _get_layer(self) -> "_LoopLayer":
        """Replaces the stock method, which hard-codes the per-loop class."""
        loop = asyncio.get_running_loop()
        if loop not in self._layers:
            self._layers[loop] = _LoopLayer(self, **self._kwargs)
            _wrap_close(self, loop)
        layer: _LoopLayer = self._layers[loop]
        return layer


class _LoopLayer(RedisPubSubLoopLayer):  # type: ignore[misc]
    def __init__(
        self,
        layer: RedisLayer,
        *,
        url: str,
        cluster: bool,
        namespace: str,
        group_prefix: str = "group:",
        capacity: int = 1_000,
    ) -> None:
        super().__init__(channel_layer=layer)
        self._group_prefix = group_prefix
        self._capacity = capacity
        self.shard = (ClusterShard if cluster else Shard)(url, namespace, self._deliver)
        self._shards = [self.shard]

    def _get_group_channel_name(self, group: str) -> str:
        return self._group_prefix + group

    async def _subscribe_to_channel(self, channel: str) -> None:
        self.channels[channel] = asyncio.Queue(self._capacity)  # The stock one has no limit.
        await self.shard.subscribe(channel)

    def _deliver(self, name: str, message: bytes) -> None:
        for channel in self.groups.get(name, [name]):
            if queue := self.channels.get(channel):
                if queue.full():
                    metrics.count(metrics.DROPPED)
                else:
                    queue.put_nowait(message)
