"""Feeds and the audience, with no socket in between."""

import json

import pytest

from games.live.spectators import audience, feed
from games.live.spectators.audience import Admission, Audience
from games.live.spectators.feed import Feeds, Spectator
from games.table import commands as c
from games.watching import Viewer
from tests.support.players import eventually


class Socket:
    def __init__(self):
        self.states = []

    def say_encoded(self, message):
        if json.loads(message)["type"] == "state":
            self.states.append(message)

    @property
    def latest(self):
        return json.loads(self.states[-1])


async def crowd_at(arbiter, table_id, size):
    feeds, sockets = Feeds(arbiter), [Socket() for _ in range(size)]
    arbiter.process.jobs.every(feed.SWEEP_S, feeds.sweep)
    for socket in sockets:
        await feeds.join(table_id, Spectator(socket))
    return sockets


async def test_a_state_is_encoded_once_however_many_watch(arbiter, live, monkeypatch):
    versions, public_view = [], feed.public_view
    monkeypatch.setattr(
        feed, "public_view", lambda table: versions.append(table.version) or public_view(table)
    )
    sockets = await crowd_at(arbiter, live.id, 200)

    await live.apply(c.Flip(0, 0))
    await eventually(lambda: all(socket.latest["asked"][0] for socket in sockets))

    assert len(versions) == len(set(versions)) == 2
    assert len({id(socket.states[-1]) for socket in sockets}) == 1


async def test_a_commit_does_not_wait_for_the_crowd_which_gets_only_the_latest(arbiter, live):
    sockets = await crowd_at(arbiter, live.id, 200)

    for round_trip in range(1, 51):
        await live.apply(c.Measured(0, round_trip, 0))
    assert sockets[-1].latest["links"][0] != 50

    await eventually(lambda: all(socket.latest["links"][0] == 50 for socket in sockets))
    assert len(sockets[-1].states) < 50


async def test_a_feed_catches_up_with_a_commit_that_the_bus_lost(
    arbiter, start_arbiter, live, monkeypatch
):
    monkeypatch.setattr(arbiter.process.bus, "send", lambda process, message: None)
    [socket] = await crowd_at(await start_arbiter(), live.id, 1)

    await live.apply(c.Flip(0, 0))

    await eventually(lambda: socket.latest["asked"][0])


@pytest.mark.slow
async def test_commits_go_to_another_process_only_while_it_watches(arbiter, start_arbiter, live):
    other = await start_arbiter()
    feeds, watcher = Feeds(other), Spectator(Socket())  # Not started, so it has no sweep.
    await feeds.join(live.id, watcher)
    await eventually(lambda: arbiter.subscriptions.count(live.id) == 1)

    table = await live.apply(c.Flip(0, 0))
    await eventually(lambda: other.subscriptions.local[live.id].frame.table == table)
    assert other.tables == {}

    feeds.leave(live.id, watcher)
    await eventually(lambda: not arbiter.subscriptions.processes(live.id))
    await eventually(lambda: arbiter.subscriptions.count(live.id) == 0)


@pytest.mark.slow
async def test_the_spectators_of_a_process_that_died_stop_counting(arbiter, start_arbiter, live):
    other = await start_arbiter()
    await crowd_at(other, live.id, 3)
    await eventually(lambda: arbiter.subscriptions.count(live.id) == 3)

    await other.process.jobs.cancel()

    await eventually(lambda: arbiter.subscriptions.count(live.id) == 0)


@pytest.mark.parametrize("limit", audience.LIMITS)
async def test_each_limit_is_reached_and_freed_again(arbiter, monkeypatch, limit):
    monkeypatch.setattr(audience, "arbiter_of", lambda process: arbiter)
    monkeypatch.setitem(audience.LIMITS, limit, 2)
    crowd, sockets = Audience(arbiter.process), [Socket(), Socket()]
    who = Admission("table", Viewer.of(1 if limit == "account" else None, {}), None), "address"

    for socket in sockets:
        assert crowd.limit_reached(*who) is None
        crowd.add(socket, *who)
    assert crowd.limit_reached(*who) == limit

    crowd.remove(sockets[0], *who)
    assert crowd.limit_reached(*who) is None
