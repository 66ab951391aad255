"""A process forgets the tables and sockets that it has finished with."""

import asyncio
import gc

import pytest
from channels.testing import WebsocketCommunicator
from django.test import Client

from games.live.arbiter import arbiter_of
from games.live.consumer import TableConsumer
from games.live.live_table import LiveTable
from games.live.player import Player
from games.table.state import Table
from realtime import runtime
from speedsite.asgi import application
from tests.support.players import eventually


def alive():
    gc.collect()
    kinds = (TableConsumer, Player, LiveTable, Table)
    return sum(type(thing) in kinds for thing in gc.get_objects())


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
async def test_a_finished_table_leaves_nothing_in_memory():
    before, browser = alive(), Client()
    table = (await asyncio.to_thread(browser.post, "/play/bot/")).url
    headers = {"host": "localhost", "origin": "http://localhost"}
    headers["cookie"] = f"sessionid={browser.cookies['sessionid'].value}"
    socket = WebsocketCommunicator(
        application,
        f"/ws{table}",
        [(name.encode(), value.encode()) for name, value in headers.items()],
    )
    await socket.connect()
    await socket.receive_from(timeout=20)
    assert alive() > before

    await socket.send_json_to({"type": "resign"})
    while (await socket.receive_output(timeout=20))["type"] != "websocket.close":
        pass
    await socket.disconnect()
    del socket

    arbiter = arbiter_of(await runtime.start())
    await eventually(lambda: not arbiter.tables and alive() <= before)
    assert (arbiter.process.connections.by_user, await arbiter.store.overdue(10**15)) == ({}, [])
    await runtime.stop()
