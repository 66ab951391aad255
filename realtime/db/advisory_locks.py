"""Locks that make transactions take turns on PostgreSQL, as they always do on SQLite."""

from django.db import connection

RATINGS = 0x5BEED
SUMMARIES = 0x5BEED5


def take(lock: int) -> None:
    """Until the transaction ends."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock])
