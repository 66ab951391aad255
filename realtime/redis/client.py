"""Talking to Redis, with a time limit on everything."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import NoScriptError, RedisError, ResponseError

from realtime.errors import UnavailableError, WriteRefusedError

TIMEOUT_S = 2
CONNECTIONS = 8


def connect(url: str) -> Redis:
    return Redis.from_pool(_make_pool(url))


async def reconnect(client: Redis, url: str) -> None:
    """Give `client` new connections. A call in flight ends on its old one, which then closes."""
    old, client.connection_pool = client.connection_pool, _make_pool(url)
    await old.update_active_connections_for_reconnect()  # type: ignore[no-untyped-call]
    with suppress(RedisError, OSError):
        await old.disconnect(inuse_connections=False)


def _make_pool(url: str) -> BlockingConnectionPool:
    # A client made from a URL never retries, so no script runs twice.
    return BlockingConnectionPool.from_url(
        url,
        max_connections=CONNECTIONS,
        timeout=TIMEOUT_S,
        socket_timeout=TIMEOUT_S,
        socket_connect_timeout=TIMEOUT_S,
    )


async def call(request: Awaitable[Any]) -> Any:
    try:
        return await request
    except NoScriptError as error:
        raise UnavailableError("Redis has lost its scripts.") from error
    except ResponseError as error:
        raise WriteRefusedError(f"Redis refused: {error}") from error
    except (RedisError, OSError) as error:
        raise UnavailableError(f"Redis did not answer: {str(error) or 'timed out'}") from error
