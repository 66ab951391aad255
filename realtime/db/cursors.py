"""Makes `QuerySet.iterator()` safe behind a pooler such as PgBouncer."""

from contextlib import AbstractContextManager, nullcontext

from django.db import connection, transaction


def cursor_scope() -> AbstractContextManager[None]:
    """Read an iterator inside this, to its end.

    Its cursor lives on one server connection, which a pooler lends only for a transaction. SQLite
    needs none, and one would keep every writer waiting.
    """
    return transaction.atomic() if connection.vendor == "postgresql" else nullcontext()
