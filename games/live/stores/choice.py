"""Which store a site uses, and moving from the file to Redis."""

from contextlib import aclosing

from django.conf import settings

from games.live.stores.base import Store
from games.live.stores.cluster import ClusterStore
from games.live.stores.file import FileStore
from games.live.stores.redis import RedisStore


def open_store(redis_url: str) -> Store:
    if not redis_url:
        return FileStore(settings.DATA_DIR)
    return ClusterStore(redis_url) if settings.SPEED_REDIS_CLUSTER else RedisStore(redis_url)


async def move_to_redis(redis_url: str) -> None:
    """For a site that last ran without Redis.

    The file is deleted, so that its old states are never read.
    """
    file = FileStore(settings.DATA_DIR)
    if not file.path.exists():
        return
    async with aclosing(file), aclosing(open_store(redis_url)) as redis:
        for table_id, stored, due in await file.load_all():
            (older,) = await redis.revisions([table_id])
            await redis.commit([(table_id, older, stored, due)])
    file.path.unlink(missing_ok=True)
