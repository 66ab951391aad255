"""Django's SQLite backend, with this process's writers served first come, first served.

SQLite keeps no queue. Whoever finds it locked sleeps, for longer each time, so in a rush newcomers
get in while those who have waited longest run out of time.
"""

import re
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from realtime.db import outages, query_timeout

POLL_MS = 10
"""SQLite's own wait, after which we ask again. Any longer, and other processes would starve us."""

_WRITE = re.compile(r"\s*(BEGIN|INSERT|UPDATE|DELETE)\b", re.I)


class Queue:
    def __init__(self) -> None:
        self.moved_at = 0.0
        """When a writer last got through."""
        self._turns: deque[threading.Event] = deque()
        self._changing = threading.Lock()

    def join(self) -> threading.Event:
        """Gives an event that is set when this writer's turn comes."""
        with self._changing:
            self._turns.append(turn := threading.Event())
            self._turns[0].set()
        return turn

    def leave(self, turn: threading.Event) -> None:
        with self._changing:
            self._turns.remove(turn)
            if self._turns:
                self._turns[0].set()


_queues: dict[str, Queue] = {}


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: threading.Event | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._execute_in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        self._queue = _queues.setdefault(str(conn_params["database"]), Queue())
        self._timeout_s: float = conn_params["timeout"]
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        connection.execute(f"PRAGMA busy_timeout = {POLL_MS}")
        return connection

    def _execute_in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction:
            return execute(sql, *rest)
        began_at, timeout_s = time.monotonic(), query_timeout.shortened(self._timeout_s)

        def time_left() -> float:
            """The time-out starts again whenever a writer ahead gets through."""
            return max(began_at, self._queue.moved_at) + timeout_s - time.monotonic()

        try:
            if _WRITE.match(sql):
                self._turn = self._turn or self._queue.join()
                # Out of time, it tries once all the same, and so fails with SQLite's own error.
                while time_left() > 0 and not self._turn.wait(time_left()):
                    pass
            result = _outwait_lock(lambda: execute(sql, *rest), time_left)
            if self._turn:
                self._queue.moved_at = time.monotonic()
            return result
        finally:
            if not self.connection.in_transaction:
                self._end_turn()

    def _end_turn(self) -> None:
        turn, self._turn = self._turn, None
        if turn:
            self._queue.leave(turn)

    def commit(self) -> None:
        super().commit()  # If it fails, a rollback follows.
        self._end_turn()

    def rollback(self) -> None:
        super().rollback()  # If it fails, the connection is closed.
        self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()


def _outwait_lock(execute: Callable[[], Any], time_left: Callable[[], float]) -> Any:
    while True:
        try:
            return execute()
        except OperationalError as error:
            if not outages.is_lock_held(error) or time_left() <= 0:
                raise
        time.sleep(0.001)  # SQLite does not always wait before it refuses.
