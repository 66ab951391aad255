"""Each process hears only its own topics, on one Redis and on a cluster."""

import asyncio
import contextlib
from contextlib import closing

import pytest

from realtime import bus
from realtime.redis.brokers import broker_for
from tests.support.cluster import Cluster
from tests.support.players import eventually


@pytest.fixture(scope="module")
def cluster():
    with closing(Cluster(replicas=False)) as running:
        yield running


@pytest.fixture(params=["one Redis", "a cluster"])
def store(request, settings):
    settings.SPEED_REDIS_CLUSTER = request.param == "a cluster"
    running = request.getfixturevalue("cluster" if settings.SPEED_REDIS_CLUSTER else "redis_server")
    settings.REDIS_URL = running.url
    return running


@pytest.fixture
async def start_bus(store, settings):
    async with contextlib.AsyncExitStack() as stack:

        def start(name):
            broker = broker_for(store.url, is_cluster=settings.SPEED_REDIS_CLUSTER)
            started, heard = bus.Bus(broker, name), []
            started.on("news", lambda message: heard.append(message["about"]))
            stack.push_async_callback(started.aclose)
            tasks = asyncio.gather(started.keep_sending(), started.keep_receiving())
            stack.push_async_callback(asyncio.wait, [tasks])
            stack.callback(tasks.cancel)
            return started, heard

        yield start


async def get_through(sender, topic, heard):
    """A message that is sent before its subscription is made is lost."""
    heard.clear()
    async with asyncio.timeout(20):
        while topic not in heard:
            sender.send(topic, {"type": "news", "about": topic})
            await asyncio.sleep(0.02)


async def test_a_process_hears_its_own_topics_and_no_others(start_bus):
    (one, heard_by_one), (other, heard) = start_bus("one"), start_bus("other")
    topics = [bus.user_topic(pk) for pk in range(30)]
    stops = {topic: other.listen(topic) for topic in topics[:20]}
    for topic in stops:
        await get_through(one, topic, heard)
    for topic in topics[10:20]:
        stops[topic]()
    other.listen("later")
    await get_through(one, "later", heard)

    for topic in topics:
        one.send(topic, {"type": "news", "about": (topic,)})

    await eventually(lambda: sum(isinstance(each, list) for each in heard) >= 10)
    assert sorted(each[0] for each in heard if isinstance(each, list)) == sorted(topics[:10])
    assert heard_by_one == []


async def test_a_sender_that_listens_hears_its_message_once(start_bus):
    (one, heard), (other, _) = start_bus("one"), start_bus("other")
    one.listen("table")
    await get_through(other, "table", heard)

    one.send("table", {"type": "news", "about": "mine"})
    await eventually(lambda: not one._outgoing)
    other.send("table", {"type": "news", "about": "theirs"})

    await eventually(lambda: "theirs" in heard)
    assert heard.count("mine") == 1


@pytest.mark.parametrize("store", ["one Redis"], indirect=True)
async def test_topics_added_during_an_outage_are_heard_after_it(store, start_bus, caplog):
    (one, _), (other, heard) = start_bus("one"), start_bus("other")
    await get_through(one, "other", heard)

    await asyncio.to_thread(store.kill)
    other.listen("new")
    await asyncio.to_thread(store.start)

    await get_through(one, "new", heard)
    assert not caplog.records


@pytest.mark.parametrize("store", ["a cluster"], indirect=True)
async def test_a_topic_is_heard_wherever_its_slot_has_moved(store, start_bus):
    (one, _), (other, heard) = start_bus("one"), start_bus("other")

    def move(topic):
        channel = f"speed:bus:0:{topic}"
        store.move_slot(channel, next(n for n in store.nodes if n is not store.owner(channel)))

    other.listen("before")
    await get_through(one, "before", heard)
    await asyncio.to_thread(move, "before")
    await get_through(one, "before", heard)

    await asyncio.to_thread(move, "after")
    other.listen("after")
    await get_through(one, "after", heard)
