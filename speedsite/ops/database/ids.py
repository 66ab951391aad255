"""No id is given out twice: cookies, tokens and links go on holding it after its row has gone."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, models

MIN_SKIP, MAX_SKIP = 10**9, 10**11
"""Even after thousands of restores, JavaScript can hold an id."""


def skip_ahead() -> None:
    """After a restore, when nobody knows how many ids were given out since the backup.

    By a random amount, or two restores of one backup would give out the same ones.
    """
    skip = MIN_SKIP + secrets.randbelow(MAX_SKIP - MIN_SKIP)
    with connection.cursor() as cursor:
        for model in apps.get_models():
            key, table = model._meta.pk, model._meta.db_table
            if not isinstance(key, models.BigAutoField) or model._meta.proxy:
                continue
            if connection.vendor == "sqlite":
                _raise_sqlite_id(table, _last_sqlite_ids().get(table, 0) + skip)
            else:
                cursor.execute(
                    "SELECT setval(name, nextval(name) + %s)"
                    " FROM pg_get_serial_sequence(%s, %s) AS name",
                    [skip, table, key.column],
                )


@contextmanager
def kept() -> Iterator[None]:
    """Around a migration. On SQLite it copies a table to change it, which forgets the last id."""
    before = _last_sqlite_ids() if connection.vendor == "sqlite" else {}
    yield
    for table in before.keys() & connection.introspection.table_names():
        _raise_sqlite_id(table, before[table])


def _last_sqlite_ids() -> dict[str, int]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, seq FROM sqlite_sequence")
        return dict(cursor.fetchall())


def _raise_sqlite_id(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE sqlite_sequence SET seq = max(seq, %s) WHERE name = %s", [last, table]
        )
        if not cursor.rowcount:
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
