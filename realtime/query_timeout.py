"""How long to wait for PostgreSQL to answer. Commands, such as `migrate`, have no limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LONG_QUERY_FACTOR = 30

_timeout_s: float | None = None
_factor = ContextVar("query_timeout_factor", default=1)


def enable(timeout_s: float) -> None:
    global _timeout_s
    _timeout_s = timeout_s


def seconds() -> float | None:
    return _timeout_s and _timeout_s * _factor.get()


@contextmanager
def long_queries() -> Iterator[None]:
    """For reports and exports, whose queries grow with the site."""
    token = _factor.set(LONG_QUERY_FACTOR)
    try:
        yield
    finally:
        _factor.reset(token)
