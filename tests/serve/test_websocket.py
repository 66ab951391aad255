"""What any ASGI application gets from the socket under `serve`, here in the test's own process."""

import asyncio
import gc
import socket
import weakref

import pytest
from channels.generic.websocket import AsyncWebsocketConsumer
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from realtime.consumer import WRITE_NOW
from speedsite.serving import handshake, websocket
from speedsite.serving.handshake import Handshake
from speedsite.serving.upgrades import Upgrades

ACCEPT = {"type": "websocket.accept"}
VALID = {b"sec-websocket-version": b"13", b"sec-websocket-key": b"AAAAAAAAAAAAAAAAAAAAAA=="}


class Server:
    def __init__(self):
        self.application, self.heard, self.ended = self.listen, [], asyncio.Event()
        self.upgrades = Upgrades(self.run)

    async def run(self, scope, receive, send):
        self.scope = scope
        try:
            await self.application(scope, receive, send)
        finally:
            self.ended.set()

    async def listen(self, scope, receive, send):
        await receive()
        await send(ACCEPT)
        while not self.heard or "code" not in self.heard[-1]:
            self.heard.append(await receive())

    def pair(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return socket.create_connection(listener.getsockname()), listener.accept()[0]

    async def open(self, target="/", **options):
        """With the websockets library as the client."""
        theirs, ours = self.pair()
        ours.setblocking(False)
        opening = asyncio.ensure_future(connect(f"ws://test{target}", sock=theirs, **options))
        request = await asyncio.get_running_loop().sock_recv(ours, 4096)
        first, *lines = request.strip().split(b"\r\n")
        headers = [(name.lower(), value) for name, value in (x.split(b": ") for x in lines)]
        self.upgrades.take(ours, Handshake(*first.split()[:2], headers))
        return await opening

    async def open_raw(self, headers=VALID, method=b"GET"):
        theirs, ours = self.pair()
        self.upgrades.take(ours, Handshake(method, b"/", list(headers.items())))
        self.reader, self.writer = await asyncio.open_connection(sock=theirs)
        return int((await self.reader.readuntil(b"\r\n\r\n")).split()[1])

    async def close_code(self):
        kind, size = await self.reader.readexactly(2)
        assert kind == 0x88
        return int.from_bytes((await self.reader.readexactly(size))[:2])


@pytest.fixture
async def server():
    yield (server := Server())
    if hasattr(server, "writer"):
        server.writer.close()
    await server.upgrades.close_all()


def frames(*each):
    return b"".join(frame.serialize(mask=True) for frame in each)


class Echo(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def dispatch(self, message):  # The stock one would need the database.
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self):
        await self.accept(self.scope["subprotocols"][-1], [(b"x-table", b"7")])

    async def receive(self, text_data=None, bytes_data=None):
        if text_data == "much":
            for _ in range(3):
                await self.send("x" * 4_000_000)
            await self.close(4000, "enough")
        else:
            await self.send(text_data, bytes_data)


async def test_another_apps_consumer_has_subprotocols_headers_and_messages_of_any_kind(server):
    server.application = Echo.as_asgi()
    client = await server.open(
        "/caf%C3%A9/?a=1",
        subprotocols=["one", "two"],
        additional_headers={"X_Forwarded_For": "10.0.0.1"},
        max_size=None,
    )
    assert (client.subprotocol, client.response.headers["x-table"]) == ("two", "7")
    assert (server.scope["path"], server.scope["query_string"]) == ("/café/", b"a=1")
    assert server.scope["client"] == client.local_address
    assert b"x_forwarded_for" not in dict(server.scope["headers"])

    for message in ("é", b"\xff", ["in ", "pieces"], [b"\0", b"\1"], "much"):
        await client.send(message)

    assert [await client.recv() for _ in range(4)] == ["é", b"\xff", "in pieces", b"\0\1"]
    assert [len(await client.recv()) for _ in range(3)] == [4_000_000] * 3
    with pytest.raises(ConnectionClosed, match=r"4000.*enough"):
        await client.recv()


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        (b"GET", VALID | {b"connection": b"keep-alive, Upgrade", b"cookie": b"x" * 20_000}, 101),
        (b"GET", VALID | {b"sec-websocket-key": b"x" * 5_000}, 400),
        (b"GET", VALID | {b"sec-websocket-version": b"1"}, 400),
        (b"POST", VALID, 400),
    ],
)
async def test_only_a_valid_request_is_accepted(server, method, headers, status):
    assert await server.open_raw(headers, method) == status
    server.writer.close()
    await server.ended.wait()
    assert server.heard == [{"type": "websocket.disconnect", "code": 1006}]


BEGUN = Frame(Opcode.TEXT, b"x" * 10_000, fin=False)


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        pytest.param(b"\x81\x01x", 1002, id="unmasked"),
        pytest.param(b"\xc1\x81\0\0\0\0x", 1002, id="reserved bit"),
        pytest.param(frames(Frame(Opcode.CONT, b"x")), 1002, id="stray piece"),
        pytest.param(frames(BEGUN, Frame(Opcode.TEXT, b"x")), 1002, id="unfinished message"),
        pytest.param(frames(Frame(Opcode.TEXT, b"\xff")), 1007, id="not UTF-8"),
        pytest.param(frames(BEGUN, Frame(Opcode.CONT, BEGUN.data)), 1009, id="long in pieces"),
        pytest.param(frames(Frame(Opcode.CLOSE, (4321).to_bytes(2))), 4321, id="close"),
        pytest.param(frames(Frame(Opcode.CLOSE, b"")), 1000, id="close with no code"),
    ],
)
async def test_a_bad_frame_or_a_close_gets_its_code_and_is_the_last(server, caplog, sent, code):
    await server.open_raw()
    server.writer.write(sent + frames(Frame(Opcode.TEXT, b"more")))

    assert await server.close_code() == code
    await server.ended.wait()
    assert [each["type"] for each in server.heard] == ["websocket.disconnect"]
    assert not caplog.records


async def test_a_ping_may_come_between_the_halves_of_a_letter(server):
    await server.open_raw()
    first, last = Frame(Opcode.TEXT, b"\xc3", fin=False), Frame(Opcode.CONT, b"\xa9")
    server.writer.write(frames(first, Frame(Opcode.PING, b"7"), last, Frame(Opcode.CLOSE, b"")))

    assert await server.reader.readexactly(3) == b"\x8a\x017"
    await server.ended.wait()
    assert [each.get("text") or each["code"] for each in server.heard] == ["é", 1005]


async def test_a_client_that_answers_no_ping_is_dropped(server, monkeypatch):
    monkeypatch.setattr(handshake, "PING_AFTER_S", 0.02)
    monkeypatch.setattr(handshake, "PONG_WITHIN_S", 0.02)
    await server.open_raw()

    assert await server.reader.readexactly(2) == b"\x89\0"
    await server.ended.wait()


async def test_a_flood_waits_in_the_client_while_the_application_is_busy(server):
    free = asyncio.Event()

    async def busy(scope, receive, send):
        async def slowly():
            if server.heard:
                await free.wait()
            return await receive()

        await server.listen(scope, slowly, send)

    server.application = busy
    await server.open_raw()
    server.writer.write(frames(Frame(Opcode.TEXT, b"x" * 16_000)) * 1_000)
    for _ in range(1_000):
        await asyncio.sleep(0)
    assert server.writer.transport.get_write_buffer_size() > 8_000_000

    free.set()
    server.writer.close()
    await server.ended.wait()
    assert len(server.heard) == 1_001


@pytest.mark.parametrize(("fault", "status"), [("raises", 500), ("hangs", 403)])
async def test_an_application_that_does_not_answer_refuses(server, monkeypatch, fault, status):
    monkeypatch.setattr(websocket, "ACCEPT_WITHIN_S", 0.01)
    monkeypatch.setattr(websocket, "CLOSE_WITHIN_S", 0.01)

    async def application(*_):
        if fault == "raises":
            raise RuntimeError
        await asyncio.Event().wait()

    server.application = application
    with pytest.raises(InvalidStatus, match=str(status)):
        await server.open()
    await server.ended.wait()


@pytest.mark.parametrize("at_once", [False, True])
async def test_a_fault_in_the_application_is_logged_and_closes_with_1011(server, caplog, at_once):
    async def application(scope, receive, send):
        if at_once:
            scope["extensions"][WRITE_NOW]["read"] = int
        await receive()
        await send(ACCEPT)
        int((await receive()).get("text", 0))

    server.application = application
    await server.open_raw()
    server.writer.write(frames(Frame(Opcode.TEXT, b"x")))

    assert await server.close_code() == 1011
    assert [each.exc_info[0] for each in caplog.records] == [ValueError]


async def test_a_stopping_server_closes_with_1012_and_a_socket_is_freed_as_it_ends(server):
    client = await server.open()
    ours = weakref.ref(server.scope["extensions"][WRITE_NOW]["write"].__self__)
    gc.disable()
    try:
        await server.upgrades.close_all()
        await client.wait_closed()
        await asyncio.sleep(0)
        assert (client.close_code, ours()) == (1012, None)
    finally:
        gc.enable()
