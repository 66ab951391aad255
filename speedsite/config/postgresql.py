"""A PostgreSQL connection that does not wait for ever.

The time is kept on our side. A server that hangs enforces no `statement_timeout`, and PgBouncer
would refuse one as a start-up option, and pass a `SET` on to its other clients.
"""

import contextlib
import threading
from typing import Any

import psycopg
from psycopg.errors import _WaitTimeout

from realtime.db import query_timeout

WAIT_FOR_CANCEL_S = 1
MAX_CANCEL_S = 600


class TimedConnection(psycopg.Connection[Any]):
    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """Every statement, fetch and commit passes through here, as does the pool's check."""
        if timeout is not None or (limit_s := query_timeout.seconds()) is None:
            return super().wait(gen, interval, timeout)
        try:
            return super().wait(gen, interval, limit_s)
        except _WaitTimeout:
            self._give_up()
            raise psycopg.OperationalError(
                f"no answer in {limit_s:g} s, so the connection was closed"
            ) from None

    def _give_up(self) -> None:
        # A server that waits for a lock does not notice that its client has left. Before libpq 17,
        # cancelling has no time-out.
        if psycopg.capabilities.has_cancel_safe():
            # Left to finish by itself, because hanging up on a cancel crashes PgBouncer 1.18.
            cancelling = threading.Thread(target=self._cancel_statement, daemon=True)
            cancelling.start()
            cancelling.join(WAIT_FOR_CANCEL_S)
        self.pgconn.finish()

    def _cancel_statement(self) -> None:
        with contextlib.suppress(psycopg.Error):
            self.cancel_safe(timeout=MAX_CANCEL_S)
