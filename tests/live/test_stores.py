"""The same tests for both stores."""

import asyncio

import pytest
import redis

from games.live.stores.base import Stored
from games.live.stores.file import FileStore
from games.live.stores.redis import RedisStore
from realtime.errors import UnavailableError
from tests.support.game import commit


def stored(number):
    return Stored(b"%016d" % number, b"\x00\xff state %d" % number)


@pytest.fixture(params=["redis", "in-process"])
async def store(request, tmp_path):
    if request.param == "redis":
        url = request.getfixturevalue("redis_url")
        with redis.Redis.from_url(url) as client:
            client.flushall()
        store = RedisStore(url)
    else:
        store = FileStore(tmp_path)
    yield store
    await store.aclose()


async def test_a_commit_is_read_back_whole(store):
    assert await store.load("a") is None

    assert await commit(store, "a", None, stored(1), due=5)

    assert await store.load("a") == stored(1)
    assert await store.revisions(["b", "a"]) == [None, stored(1).revision]
    assert await store.revisions([]) == []


@pytest.mark.parametrize("expected", [None, stored(9).revision])
async def test_a_commit_on_the_wrong_revision_changes_nothing(store, expected):
    await commit(store, "a", None, stored(1), due=5)

    assert not await commit(store, "a", expected, stored(2), due=1)

    assert (await store.load("a"), await store.overdue(4)) == (stored(1), [])


async def test_of_many_commits_at_once_one_wins_for_each_table(store):
    attempts = [(table, n) for n in range(150) for table in "ab"]

    done = await asyncio.gather(*(commit(store, t, None, stored(n), due=0) for t, n in attempts))

    winners = [attempt for attempt, won in zip(attempts, done, strict=True) if won]
    assert sorted(table for table, _ in winners) == ["a", "b"]
    assert [await store.load(table) for table, _ in winners] == [stored(n) for _, n in winners]


async def test_many_loads_at_once_each_get_their_own_table(store):
    await asyncio.gather(*(commit(store, str(n), None, stored(n), due=0) for n in range(0, 200, 2)))

    loaded = await asyncio.gather(*(store.load(str(n)) for n in range(200)))

    assert loaded == [None if n % 2 else stored(n) for n in range(200)]


async def test_loads_that_come_together_share_a_call_and_leave_the_lease_a_connection(redis_url):
    store = RedisStore(redis_url)
    with redis.Redis.from_url(redis_url) as client:
        client.config_resetstat()
        await asyncio.gather(*(store.load(str(n)) for n in range(100)))
        await store.aclose()
        assert client.info("commandstats")["cmdstat_mget"]["calls"] == 1


async def test_the_deadline_moves_with_each_commit(store):
    await commit(store, "a", None, stored(1), due=100)
    await commit(store, "b", None, stored(1), due=200)
    assert await store.overdue(150) == ["a"]

    await commit(store, "a", stored(1).revision, stored(2), due=300)

    assert await store.overdue(250) == ["b"]


async def test_a_removed_table_leaves_nothing(store):
    await commit(store, "a", None, stored(1), due=100)

    assert await commit(store, "a", stored(1).revision, None, due=0)

    assert (await store.load("a"), await store.overdue(10**15)) == (None, [])


async def test_a_lease_that_ended_or_lapsed_cannot_be_renewed(store):
    await store.take_lease("ended", 60_000)
    await store.end_lease("ended")
    taken = await store.take_lease("brief", 20)
    pulse = await store.take_lease("long", 60_000)
    while pulse.now <= taken.now + 21:
        pulse = await store.renew_lease("long", 60_000)

    await store.renew_lease("ended", 60_000)

    assert "brief" in taken.leases
    assert (await store.renew_lease("brief", 60_000)).leases == {"long"}


async def test_of_many_who_ask_for_a_turn_one_gets_it_until_it_has_passed(store):
    turns = await asyncio.gather(*(store.try_lock("tidy", 60_000) for _ in range(5)))
    assert (sum(turns), await store.try_lock("other", 1)) == (1, True)

    async with asyncio.timeout(20):
        while not await store.try_lock("other", 1):  # noqa: ASYNC110
            await asyncio.sleep(0)


async def test_a_redis_that_is_down_is_unavailable_and_works_again_when_back(redis_server):
    store = RedisStore(redis_server.url)
    await commit(store, "a", None, stored(1), due=0)
    redis_server.kill()

    with pytest.raises(UnavailableError):
        await commit(store, "a", stored(1).revision, stored(2), due=0)

    redis_server.start()
    assert await commit(store, "a", stored(1).revision, stored(2), due=0)
    await store.aclose()


async def test_an_idle_site_writes_nothing_to_the_append_only_file(redis_server):
    store = RedisStore(redis_server.url)
    await store.take_lease("mine", 60_000)
    await store.renew_lease("mine", 60_000)
    await store.try_lock("tidy", 60_000)
    await store.aclose()
    redis_server.stop()

    assert [path.stat().st_size for path in redis_server.folder.glob("**/*.incr.aof")] == [0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 99,
        lambda data: data[:5000],
        lambda data: data[:4096] + b"\xff" * 4096 + data[8192:],
    ],
    ids=["noise", "cut short", "a bad page"],
)
async def test_a_damaged_file_is_set_aside_and_the_store_starts_empty(tmp_path, damage):
    store = FileStore(tmp_path)
    await commit(store, "a", None, stored(1), due=0)
    await store.aclose()
    store.path.write_bytes(damaged := damage(store.path.read_bytes()))

    assert await commit(store, "a", None, stored(2), due=0)

    await store.aclose()
    assert [path.read_bytes() for path in tmp_path.glob("damaged-*/live.db")] == [damaged]
