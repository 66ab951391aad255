"""How long to wait for the database. On PostgreSQL, commands such as `migrate` have no limit."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import Error, connection

LONG_QUERY_FACTOR = 30

_timeout_s: float | None = None
_factor = ContextVar("query_timeout_factor", default=1)
_most_s = ContextVar("query_timeout_most", default=math.inf)


def enable(timeout_s: float) -> None:
    global _timeout_s
    _timeout_s = timeout_s


def seconds() -> float | None:
    """How long to wait for PostgreSQL's answer."""
    return _timeout_s and shortened(_timeout_s * _factor.get())


def shortened(timeout_s: float) -> float:
    return min(timeout_s, _most_s.get())


@contextmanager
def at_most(timeout_s: float) -> Iterator[None]:
    """Shorten the time-out, for a write that a page can do without."""
    token = _most_s.set(timeout_s)
    try:
        yield
    except Error:
        if not connection.is_usable():
            connection.close()  # The rest of the page, or its download, gets another.
        raise
    finally:
        _most_s.reset(token)


@contextmanager
def long_queries() -> Iterator[None]:
    """For reports and exports, whose queries grow with the site."""
    token = _factor.set(LONG_QUERY_FACTOR)
    try:
        yield
    finally:
        _factor.reset(token)
