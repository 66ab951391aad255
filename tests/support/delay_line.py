"""A loopback TCP proxy that makes a link slow, or silent."""

import asyncio
import contextlib
import math
import random
import re
import threading
import time

_REQUEST = re.compile(rb"(GET|POST) (\S+) HTTP/1.1\r\n")


class DelayLine:
    """Adds `round_trip_ms`, half each way, and exponential jitter of `jitter_ms` each way.

    It keeps order, as TCP does, and runs on a thread of its own:

        with DelayLine(site.port, 150) as line:
            ... line.url ...

    All connections share `mbit_s` each way. With `handshake`, opening one takes a round trip, as
    it does on a real link. `requests` has the monotonic time, method and path of each one sent.
    """

    def __init__(
        self, port, round_trip_ms=0, jitter_ms=0, seed=0, *, mbit_s=math.inf, handshake=False
    ):
        self.requests = []
        self._bytes_per_s = mbit_s * 1e6 / 8
        self._busy_until = {"up": 0, "down": 0}
        self._handshake = handshake
        self.round_trip_ms = round_trip_ms
        self.jitter_ms = jitter_ms
        self._target = port
        self._rng = random.Random(seed)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._links = set()
        self._held = {"up": (0, 0), "down": (0, 0)}

    def __enter__(self):
        self._thread.start()
        self._server = self._call(asyncio.start_server(self._link, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._server.close)
        self.cut()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def freeze(self):
        """Hold all bytes, and close nothing: a link that has gone silent."""
        self._loop.call_soon_threadsafe(self._flowing.clear)

    def thaw(self):
        self._loop.call_soon_threadsafe(self._flowing.set)

    def hold(self, start, ms, directions=("up", "down")):
        """What is due in the `ms` from the monotonic time `start` comes out at the end of them."""
        for direction in directions:
            self._held[direction] = start, start + ms / 1000

    def cut(self):
        """Drop every open connection. New ones still get through."""
        self._call(self._cut())

    def _call(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _cut(self):
        for link in self._links:
            link.cancel()
        await asyncio.gather(*self._links, return_exceptions=True)

    async def _link(self, client_reader, client_writer):
        self._links.add(asyncio.current_task())
        with contextlib.suppress(asyncio.CancelledError, OSError, ExceptionGroup):
            if self._handshake:
                await asyncio.sleep(self.round_trip_ms / 1000)
            reader, writer = await asyncio.open_connection("127.0.0.1", self._target)
            with contextlib.closing(writer):
                async with asyncio.TaskGroup() as both_ways:
                    ways = {"up": (client_reader, writer), "down": (reader, client_writer)}
                    for direction, (source, sink) in ways.items():
                        in_flight = asyncio.Queue()
                        both_ways.create_task(self._take(source, in_flight, direction))
                        both_ways.create_task(self._give(in_flight, sink, direction))
        client_writer.close()
        self._links.discard(asyncio.current_task())

    async def _take(self, reader, in_flight, direction):
        data = True
        while data:
            data = await reader.read(65536)
            jitter = self._rng.expovariate(1 / self.jitter_ms) if self.jitter_ms else 0
            now = time.monotonic()
            if request := _REQUEST.match(data):
                self.requests.append((now, request[1].decode(), request[2].decode()))
            sent = max(now, self._busy_until[direction]) + len(data) / self._bytes_per_s
            self._busy_until[direction] = sent
            in_flight.put_nowait((sent + (self.round_trip_ms / 2 + jitter) / 1000, data))

    async def _give(self, in_flight, writer, direction):
        while True:
            due, data = await in_flight.get()
            await asyncio.sleep(due - time.monotonic())
            start, end = self._held[direction]
            if start <= time.monotonic() < end:
                await asyncio.sleep(end - time.monotonic())
            await self._flowing.wait()
            if not data:
                writer.close()
                return
            writer.write(data)
