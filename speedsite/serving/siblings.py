"""Brings all of a table's sockets to one worker of a `serve`, so that no move has to be relayed.

A worker that is asked for another's table passes on the connection itself, with the request that
it has read. It keeps the connection if that worker is down or held up, and play is then relayed.
"""

import asyncio
import os
import re
import socket
import struct
import time
import zlib
from collections.abc import Callable
from pathlib import Path

FOLDER, NUMBER, COUNT = "SPEED_WORKER_FOLDER", "SPEED_WORKER_NUMBER", "SPEED_WORKER_COUNT"
"""The supervisor sets these in each worker's environment."""
BEAT_S = 0.25
HELD_UP_S = 1
MAX_REQUEST_BYTES = 16 * 1024

_FOR_A_TABLE = re.compile(rb"GET /ws/t/([0-9a-f-]{36})/")

Adopt = Callable[[socket.socket, bytes], None]


class Siblings:
    """Each has a Unix socket in the folder, whose time it keeps fresh while its loop is running."""

    def __init__(self) -> None:
        self._folder = Path(os.environ.get(FOLDER, ""))
        self._number, self._count = int(os.environ.get(NUMBER, 0)), int(os.environ.get(COUNT, 1))
        self._socket: socket.socket | None = None

    def start(self, adopt: Adopt) -> None:
        """`adopt` is to serve a connection, of which these bytes have been read already."""
        if self._count == 1:
            return
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._path(self._number).unlink(missing_ok=True)
        self._socket.bind(str(self._path(self._number)))
        asyncio.get_running_loop().add_reader(self._socket, self._receive, self._socket, adopt)
        self._beat()

    def stop(self) -> None:
        if self._socket:
            asyncio.get_running_loop().remove_reader(self._socket)
            self._socket.close()
            self._socket = None

    def pass_on(self, data: bytes, connection: Callable[[], int]) -> bool:
        """If so, the caller must close its file of the connection, and not shut it down."""
        if not (self._socket and (found := _FOR_A_TABLE.match(data))):
            return False
        owner = zlib.crc32(found[1]) % self._count
        if owner == self._number or not data.endswith(b"\r\n\r\n") or len(data) > MAX_REQUEST_BYTES:
            return False
        try:
            if time.time() - self._path(owner).stat().st_mtime > HELD_UP_S:
                return False
            # `socket.send_fds` ignores its address.
            file = socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", connection())
            self._socket.sendmsg([data], [file], 0, str(self._path(owner)))
        except OSError:
            return False
        return True

    def _path(self, number: int) -> Path:
        return self._folder / str(number)

    def _beat(self) -> None:
        if self._socket:
            os.utime(self._path(self._number))
            asyncio.get_running_loop().call_later(BEAT_S, self._beat)

    def _receive(self, own: socket.socket, adopt: Adopt) -> None:
        data, files, *_ = socket.recv_fds(own, MAX_REQUEST_BYTES, 1)
        for file in files:  # None comes if this worker has run out of them.
            connection = socket.socket(fileno=file)
            connection.setblocking(False)
            adopt(connection, data)
