"""Brings all of a table's sockets to one worker of a `serve`, so that no move has to be relayed.

A worker that is asked for another's table passes on the connection itself, with the request that
it has read. It keeps the connection if that worker is down or held up, and play is then relayed.
"""

import asyncio
import contextlib
import logging
import os
import re
import socket
import struct
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from msgspec import msgpack

from speedsite.serving.handshake import Handshake

logger = logging.getLogger(__name__)

FOLDER, NUMBER, COUNT = "SPEED_WORKER_FOLDER", "SPEED_WORKER_NUMBER", "SPEED_WORKER_COUNT"
HEARTBEAT_S = 0.25
HELD_UP_S = 1
MAX_REQUEST_BYTES = 16 * 1024

_FOR_A_TABLE = re.compile(rb"/ws/t/([0-9a-f-]{36})/")

Adopt = Callable[[socket.socket, Handshake], None]


def environment(folder: str, number: int, count: int) -> dict[str, str]:
    return {FOLDER: folder, NUMBER: str(number), COUNT: str(count)}


class Siblings:
    """Each worker has a Unix socket in the folder, whose mtime is its heartbeat."""

    def __init__(self, adopt: Adopt) -> None:
        """`adopt` serves a connection from another worker."""
        self._adopt = adopt
        self._folder = Path(os.environ.get(FOLDER, ""))
        self._number, self._count = int(os.environ.get(NUMBER, 0)), int(os.environ.get(COUNT, 1))
        self._socket: socket.socket | None = None

    def start(self) -> None:
        if self._count == 1 or sys.platform != "linux":
            return
        own = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        own.setblocking(False)
        try:
            self._path(self._number).unlink(missing_ok=True)
            own.bind(str(self._path(self._number)))
        except OSError as error:
            logger.warning("This worker cannot take connections from the others: %s", error)
            own.close()
            return
        self._socket = own
        asyncio.get_running_loop().add_reader(own, self._receive, own)
        self._heartbeat()

    def stop(self) -> None:
        if self._socket:
            asyncio.get_running_loop().remove_reader(self._socket)
            self._socket.close()
            self._socket = None

    def pass_on(self, connection: socket.socket, handshake: Handshake) -> bool:
        """True if another worker took it. The caller then closes it, without a shutdown."""
        if not (self._socket and (found := _FOR_A_TABLE.match(handshake.target))):
            return False
        owner, data = zlib.crc32(found[1]) % self._count, msgpack.encode(handshake)
        if owner == self._number or len(data) > MAX_REQUEST_BYTES:
            return False
        try:
            if time.time() - self._path(owner).stat().st_mtime > HELD_UP_S:
                return False
            # `socket.send_fds` ignores its address.
            file = socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", connection.fileno())
            self._socket.sendmsg([data], [file], 0, str(self._path(owner)))
        except OSError:
            return False
        return True

    def _path(self, number: int) -> Path:
        return self._folder / str(number)

    def _heartbeat(self) -> None:
        if self._socket:
            with contextlib.suppress(OSError):  # The others then stop passing connections.
                os.utime(self._path(self._number))
            asyncio.get_running_loop().call_later(HEARTBEAT_S, self._heartbeat)

    def _receive(self, own: socket.socket) -> None:
        data, files, *_ = socket.recv_fds(own, MAX_REQUEST_BYTES, 1)
        for file in files:  # Empty if this worker is out of file descriptors.
            self._adopt(socket.socket(fileno=file), msgpack.decode(data, type=Handshake))
