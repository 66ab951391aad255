"""Whether the Redis at REDIS_URL answers, is of the right kind, and allows all that we ask."""

import ssl
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import redis
from django.conf import settings
from django.core.checks import CRITICAL, DEBUG, ERROR, INFO
from redis import exceptions
from redis.crc import REDIS_CLUSTER_HASH_SLOTS

from games.live.stores.cluster import key_of, prefix_of
from games.live.stores.redis import DUE, TABLE
from realtime.redis.lease_stores import LEASES
from realtime.redis.pubsub import ClusterShard, Shard
from stats.health.findings import Finding, Tag, health_check

ANSWER_WITHIN_S = 3
_NOBODY = "nobody"
"""No table, lease or topic is called this."""
_PASSING = exceptions.BusyLoadingError, exceptions.OutOfMemoryError, exceptions.ReadOnlyError
"""The workers wait for these to end, as they do at any other time."""


@health_check(Tag.DOCTOR, Tag.START)
def own_redis() -> Iterator[Finding]:
    if not (url := settings.REDIS_URL):
        yield Finding(
            INFO, "redis", "REDIS_URL is not set, so the data folder keeps games in play."
        )
        return
    parts = urlsplit(url)
    name = f"Redis at {parts.netloc.rpartition('@')[2] or parts.path}"
    try:
        fault = _find_fault(url)
    except exceptions.AuthenticationError:  # With no password, Redis's own words are about HELLO.
        hint = "Correct the user and password in REDIS_URL, and percent-encode any symbol."
        yield Finding(CRITICAL, "redis", f"{name} wants another user or password.", hint)
    except (redis.RedisError, OSError, TypeError, ValueError) as error:
        level = ERROR if isinstance(error, _PASSING) else CRITICAL
        text = f"{name} cannot be used ({str(error).rstrip('.')})."
        yield Finding(level, "redis", text, _advice(error, parts.scheme))
    else:
        if fault:
            yield Finding(CRITICAL, "redis", f"{name} {fault[0]}.", fault[1])
        else:
            yield Finding(DEBUG, "redis", f"{name} answers, and allows all that the site needs.")


def _find_fault(url: str) -> tuple[str, str] | None:
    times = {"socket_connect_timeout": ANSWER_WITHIN_S, "socket_timeout": ANSWER_WITHIN_S}
    pool = redis.ConnectionPool.from_url(url, **times)
    pool.connection_kwargs["protocol"] = 2  # In which a subscription is answered like any command.
    link: Any = pool.make_connection()
    try:
        hello = _ask(link, "HELLO 2")  # Every user may, where a managed Redis often refuses INFO.
        is_cluster = hello[hello.index(b"mode") + 1] == b"cluster"
        if is_cluster and not settings.SPEED_REDIS_CLUSTER:
            return "is a node of a cluster", "To use it, set SPEED_REDIS_CLUSTER=on."
        if settings.SPEED_REDIS_CLUSTER and not is_cluster:
            return "is not a node of a cluster", "To use it, unset SPEED_REDIS_CLUSTER."
        if missing := " ".join(dict.fromkeys(_missing_rights(link))):
            user = pool.connection_kwargs.get("username") or "default"
            return (
                f"denies the user {user} rights to commands (+), keys (~) or channels (&) that the "
                f"site needs: {missing}",
                f"Have its admin run: ACL SETUSER {user} {missing}",
            )
        if is_cluster and _slots_assigned(link) < REDIS_CLUSTER_HASH_SLOTS:
            advice = "Run `redis-cli --cluster create`, or `--cluster fix`."
            return "is in a cluster some of whose slots belong to no node", advice
        return None
    finally:
        link.disconnect()


def _ask(link: Any, command: str) -> Any:
    link.send_command(*command.split())
    return link.read_response()


def _slots_assigned(link: Any) -> int:
    return sum(last - first + 1 for first, last, *_ in _ask(link, "CLUSTER SLOTS"))


def _missing_rights(link: Any) -> Iterator[str]:
    for command in _trials():
        try:
            _ask(link, command)
        except exceptions.NoPermissionError as error:
            words = command.lower().split()
            if "to run" in str(error):
                yield "+" + "|".join(words[: 2 if words[0] in {"script", "cluster"} else 1])
            else:
                yield "&speed:*" if "channel" in str(error) else "~speed:*"
        except (exceptions.AskError, exceptions.ClusterDownError, exceptions.NoScriptError):
            continue  # Redis looks at the rights first.


def _trials() -> list[str]:
    """Each command that the site and its scripts use, in a form that changes nothing."""
    if settings.SPEED_REDIS_CLUSTER:
        table, due = key_of(_NOBODY), f"{prefix_of(_NOBODY)}due"
        own = ["EVAL return 0", "PING", "COMMAND", "CLUSTER SLOTS", "ASKING"]
    else:
        table, due = TABLE + _NOBODY, DUE
        own = ["SCRIPT LOAD return", f"EVALSHA {'0' * 40} 0"]
    shard = ClusterShard if settings.SPEED_REDIS_CLUSTER else Shard
    channel = settings.CHANNEL_LAYERS["bus"]["CONFIG"]["namespace"] + _NOBODY
    return [
        *own,
        *("TIME", f"MGET {table}", f"GETRANGE {table} 0 0", f"SET {table} 0 XX", f"DEL {table}"),
        *(f"ZADD {due} XX 0 {_NOBODY}", f"ZREM {due} {_NOBODY}", f"ZRANGEBYSCORE {due} 1 0"),
        *(f"ZSCORE {LEASES} {_NOBODY}", f"ZRANGE {LEASES} 1 0", f"ZREMRANGEBYSCORE {LEASES} 1 0"),
        f"{shard.PUBLISH} {channel} 0",
        *(f"{command} {channel}" for command in (shard.SUBSCRIBE, shard.UNSUBSCRIBE)),
    ]


def _advice(error: Exception, scheme: str) -> str:
    match error, error.__context__:
        case exceptions.NoPermissionError(), _:
            return "Give its user the rights that docs/hosting/services.md#redis lists."
        case exceptions.BusyLoadingError(), _:
            return "Give it time to load."
        case exceptions.OutOfMemoryError(), _:
            return "Raise its maxmemory."
        case exceptions.ReadOnlyError(), _:
            return "Point REDIS_URL at the primary."
        case _, ssl.SSLCertVerificationError() as cause if "mismatch" in cause.verify_message:
            return "In REDIS_URL, use the name that its certificate is for."
        case _, ssl.SSLCertVerificationError():
            return (
                "Its certificate is not trusted. If it is self-signed, or from a private "
                "authority, add ?ssl_ca_certs=/path/to/ca.pem to REDIS_URL."
            )
        case _, FileNotFoundError() if scheme == "rediss":
            return "A certificate\u2019s file that REDIS_URL names is missing."
        case _, ConnectionRefusedError() | FileNotFoundError():
            return "Start it, or correct or unset REDIS_URL."
        case exceptions.ConnectionError() | exceptions.TimeoutError(), _ if scheme != "unix":
            return (
                "Check the host and port in REDIS_URL, and that it starts with rediss:// if that "
                "port uses TLS, or with redis:// if not."
            )
        case _:
            return "Correct REDIS_URL, or look at its log."
