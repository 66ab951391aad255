"""Better plans from PostgreSQL for the admin's figures."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from realtime.db.cursors import cursor_scope


@contextmanager
def planned_for_reports() -> Iterator[None]:
    """For reading only.

    By default it plans for a spinning disk, and so reads every series to join one day's matches.
    It also compiles a query that has a subquery for each row, which takes longer than running it.
    """
    with cursor_scope():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SET LOCAL random_page_cost = 1.1; SET LOCAL jit = off")
        yield
