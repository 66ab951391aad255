"""The bus and the channel layer, on one Redis and on a cluster."""

import asyncio
import contextlib
import logging
import signal
from contextlib import closing

import msgspec
import pytest
import redis
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import channel_layers
from channels.testing import WebsocketCommunicator

from realtime import bus, metrics
from realtime.redis import client, pubsub
from speedsite.config import backends
from tests.support.cluster import Cluster
from tests.support.managed_redis import ManagedRedis, ask
from tests.support.players import eventually
from tests.support.servers import Site

on_one_redis = pytest.mark.parametrize("store", ["one Redis"], indirect=True)


@pytest.fixture(scope="module")
def cluster():
    with closing(Cluster(replicas=False)) as running:
        yield running


@pytest.fixture(params=["one Redis", "a cluster"])
def store(request, settings):
    is_cluster = request.param == "a cluster"
    running = request.getfixturevalue("cluster" if is_cluster else "redis_server")
    settings.CHANNEL_LAYERS = backends.channel_layers(running.url, cluster=is_cluster)
    return running


@pytest.fixture
async def make_layer():
    """Each has connections of its own, as in another process."""
    async with contextlib.AsyncExitStack() as stack:

        def make(alias="default"):
            layer = channel_layers.make_backend(alias)
            stack.push_async_callback(layer.flush)
            return layer

        yield make


@pytest.fixture
async def start_bus(store, make_layer):
    async with contextlib.AsyncExitStack() as stack:

        async def start(name):
            started, heard = bus.Bus(make_layer(bus.LAYER), name), []
            started.on("news", lambda message: heard.append(message["about"]))
            await started.start()
            receiving = asyncio.create_task(started.keep_receiving())
            stack.push_async_callback(asyncio.wait, [receiving])
            stack.callback(receiving.cancel)
            await started.finish_sending()
            return started, heard

        yield start


def news(about):
    return {"type": "news", "about": about}


async def get_through(sender, topic, heard):
    """A message that is sent before its subscription is made is lost."""
    heard.clear()
    async with asyncio.timeout(20):
        while topic not in heard:
            sender.send(topic, news(topic))
            await asyncio.sleep(0.02)


async def receive(layer, channel):
    return await asyncio.wait_for(layer.receive(channel), 20)


def subscriptions(store):
    if isinstance(store, Cluster):
        found = [each for node in store.nodes for each in ask(node, "PUBSUB SHARDCHANNELS")]
    else:
        found = ask(store, "PUBSUB CHANNELS")
    return {each.decode() for each in found}


async def test_a_process_hears_its_own_topics_and_no_others(store, start_bus):
    (one, heard_by_one), (other, heard) = await start_bus("one"), await start_bus("other")
    topics = [bus.user_topic(pk) for pk in range(30)]
    stops = {topic: other.listen(topic) for topic in topics[:20]}
    other.listen(topics[0])()  # A second socket of that user's comes and goes.
    await other.finish_sending()
    for topic in topics[10:20]:
        stops[topic]()
    wanted = {f"speed:bus:0:{topic}" for topic in topics[:10]}
    await eventually(lambda: {each for each in subscriptions(store) if ":user:" in each} == wanted)

    for topic in topics:
        one.send(topic, news(topic))

    await eventually(lambda: len(heard) >= 10)
    assert sorted(heard) == sorted(topics[:10])
    assert heard_by_one == []


async def test_a_sender_that_listens_hears_its_message_once(start_bus):
    (one, heard), (other, _) = await start_bus("one"), await start_bus("other")

    one.send(bus.EVERYONE, news("mine"))
    await one.finish_sending()
    other.send(bus.EVERYONE, news("theirs"))

    await eventually(lambda: "theirs" in heard)
    assert heard == ["mine", "theirs"]


@on_one_redis
async def test_a_burst_arrives_in_order_and_takes_few_round_trips(store, start_bus):
    (one, _), (_, heard) = await start_bus("one"), await start_bus("other")

    for number in range(1_000):
        one.send("other", news(number))
        if number % 100 == 0:
            await asyncio.sleep(0)

    await eventually(lambda: len(heard) == 1_000)
    assert heard == list(range(1_000))
    assert ask(store, "INFO", "stats")["total_reads_processed"] < 100


@on_one_redis
async def test_a_message_may_have_integer_keys(start_bus):
    (one, _), (_, heard) = await start_bus("one"), await start_bus("other")

    one.send("other", news({1: b"state"}))

    assert await eventually(lambda: heard) == [{1: b"state"}]


@on_one_redis
async def test_the_bus_keeps_the_format_that_the_last_release_hears(store, start_bus):
    one, heard = await start_bus("one")
    with redis.Redis.from_url(store.url) as old, old.pubsub() as listening:
        listening.subscribe("speed:bus:0:user:7")
        listening.get_message(timeout=20)

        old.publish("speed:bus:0:one", msgspec.msgpack.encode(("old", news("from old"))))
        one.send(bus.user_topic(7), news("from new"))
        await one.finish_sending()

        _, message = msgspec.msgpack.decode(listening.get_message(timeout=20)["data"])
    assert message == news("from new")
    assert await eventually(lambda: heard) == ["from old"]


@on_one_redis
async def test_an_unreadable_message_is_logged_and_the_next_is_heard(store, start_bus, caplog):
    (one, _), (_, heard) = await start_bus("one"), await start_bus("other")

    ask(store, "PUBLISH", "speed:bus:0:other", "not MessagePack")

    await get_through(one, "other", heard)
    assert "The channel layer failed" in caplog.text


@on_one_redis
async def test_a_process_hears_itself_during_an_outage_and_others_after_it(
    store, start_bus, caplog
):
    (one, _), (other, heard) = await start_bus("one"), await start_bus("other")

    await asyncio.to_thread(store.kill)
    other.listen("new")
    await get_through(other, "new", heard)
    await asyncio.to_thread(store.start)

    await eventually(lambda: "speed:bus:0:new" in subscriptions(store))
    await get_through(one, "new", heard)
    assert not caplog.records


@on_one_redis
async def test_a_redis_that_hangs_costs_a_bounded_backlog_and_holds_nobody_up(
    store, make_layer, monkeypatch, caplog
):
    layer, before = make_layer(), metrics.counts[metrics.DROPPED]
    channel = await layer.new_channel()
    monkeypatch.setattr(pubsub, "BACKLOG", 10)
    monkeypatch.setattr(pubsub, "SEND_WITHIN_S", 0.05)
    monkeypatch.setattr(client, "TIMEOUT_S", 0.05)
    store.process.send_signal(signal.SIGSTOP)

    sends = [asyncio.create_task(layer.group_send("chat", news(n))) for n in range(15)]
    await asyncio.sleep(0)
    assert metrics.counts[metrics.DROPPED] == before + 5

    await asyncio.gather(*sends, layer.group_add("chat", channel))
    assert metrics.counts[metrics.DROPPED] == before + 15
    with caplog.at_level(logging.WARNING):
        await metrics.log_increases()
    assert metrics.DROPPED in caplog.text


@on_one_redis
async def test_a_channel_that_nobody_reads_keeps_only_so_many_messages(store, make_layer, settings):
    settings.CHANNEL_LAYERS["default"]["CONFIG"]["capacity"] = 3
    sender, receiver, before = make_layer(), make_layer(), metrics.counts[metrics.DROPPED]
    channel = await receiver.new_channel()

    for number in range(5):
        await sender.send(channel, news(number))

    await eventually(lambda: metrics.counts[metrics.DROPPED] == before + 2)
    assert [(await receive(receiver, channel))["about"] for _ in range(3)] == [0, 1, 2]


@on_one_redis
async def test_a_named_channel_is_not_a_group_or_another_databases(store, make_layer, settings):
    ours, receiver = make_layer(), make_layer()
    settings.CHANNEL_LAYERS = backends.channel_layers(store.url[:-1] + "1", cluster=False)
    received = asyncio.create_task(receive(receiver, "worker"))
    await eventually(lambda: subscriptions(store))

    await make_layer().send("worker", news("another site's"))
    await ours.group_send("worker", news("a group's"))
    await ours.send("worker", news("ours"))

    assert await received == news("ours")


@on_one_redis
async def test_a_process_that_listens_needs_no_new_connection_to_send(store, make_layer):
    layer = make_layer()
    await layer.new_channel()
    with redis.Redis.from_url(store.url) as admin:
        before = admin.info("stats")["total_connections_received"]

        await layer.group_send("chat", news("sent"))

        assert admin.info("stats")["total_connections_received"] == before


@on_one_redis
async def test_closing_ends_a_listener_whose_cancellation_is_swallowed(
    store, make_layer, monkeypatch
):
    layer, sending = make_layer(), asyncio.Event()

    async def swallow(*_):
        sending.set()
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Event().wait()

    monkeypatch.setattr(pubsub.Shard, "_send", swallow)
    subscribing = asyncio.create_task(layer.new_channel())
    await sending.wait()

    await asyncio.wait_for(layer.flush(), 20)

    subscribing.cancel()
    assert not subscriptions(store)


async def test_reconnecting_leaves_a_primary_that_has_become_a_replica(make_layer, settings):
    with ManagedRedis() as store:
        settings.CHANNEL_LAYERS = backends.channel_layers(store.url, cluster=False)
        sender, receiver = make_layer(), make_layer()
        channel = await receiver.new_channel()
        await sender.send("nobody", news("connects"))
        await asyncio.to_thread(store.fail_over)

        await sender.reconnect()
        await receiver.reconnect()

        await eventually(lambda: subscriptions(store.primary) and not subscriptions(store.replica))
        await sender.send(channel, news("after"))
        assert await receive(receiver, channel) == news("after")


@pytest.mark.parametrize("store", ["a cluster"], indirect=True)
async def test_a_topic_is_heard_wherever_its_slot_has_moved(store, start_bus):
    (one, _), (other, heard) = await start_bus("one"), await start_bus("other")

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


class Chat(AsyncJsonWebsocketConsumer):
    groups = ["everyone"]  # Which is also the name of one of the bus's topics.

    async def news(self, message):
        await self.send_json(message["about"])


COMMAND = """
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from realtime import bus

bus.tell(bus.ANYONE, {"type": "news", "about": "for the bus"})
for about in "first", "second":
    async_to_sync(get_channel_layer().group_send)("everyone", {"type": "news", "about": about})
"""


async def test_a_command_reaches_the_bus_and_another_apps_consumer(store, start_bus, db):
    _, heard = await start_bus("one")
    socket = WebsocketCommunicator(Chat.as_asgi(), "/chat/")
    await socket.connect(timeout=20)
    is_cluster = "on" if isinstance(store, Cluster) else "off"

    with closing(Site(REDIS_URL=store.url, SPEED_REDIS_CLUSTER=is_cluster)) as site:
        finished = await asyncio.to_thread(site.manage, "shell", "--command", COMMAND)

    assert "Traceback" not in finished.stderr
    assert [await socket.receive_json_from(timeout=20) for _ in range(2)] == ["first", "second"]
    assert await eventually(lambda: heard) == ["for the bus"]
    await socket.disconnect(timeout=20)
