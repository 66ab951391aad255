"""Which failures of the database are outages, and what an export holds on to."""

import asyncio
import sqlite3
from types import SimpleNamespace

import psycopg
import psycopg_pool
import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.contrib.sessions.models import Session
from django.db import DatabaseError, connection
from django.db.utils import DatabaseErrorWrapper
from django.test import AsyncRequestFactory

from games.history import exports
from realtime.db import write_check
from realtime.db.outages import is_outage
from realtime.db.write_check import WriteCheck
from tests.site.conftest import sqlite_error

pytestmark = pytest.mark.postgresql


@pytest.mark.parametrize("column", ["blocked_id", "connection"])
def test_a_missing_column_is_a_bug_whatever_it_is_called(column):
    with pytest.raises(DatabaseError) as raised, connection.cursor() as cursor:
        cursor.execute(f"SELECT {column} FROM django_session")

    assert not is_outage(raised.value)


@pytest.mark.parametrize("code", [sqlite3.SQLITE_BUSY_RECOVERY, sqlite3.SQLITE_IOERR_WRITE])
def test_sqlites_outages_need_no_words(code):
    assert is_outage(sqlite_error(code))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (psycopg.OperationalError, True),
        (psycopg_pool.PoolTimeout, True),
        (psycopg.errors.ConnectionTimeout, True),
        (psycopg.errors.AdminShutdown, True),
        (psycopg.errors.TooManyConnections, True),
        (psycopg.errors.ProtocolViolation, True),
        (psycopg.errors.ReadOnlySqlTransaction, True),
        (psycopg.errors.DeadlockDetected, False),
        (psycopg.errors.UndefinedColumn, False),
    ],
)
def test_postgresqls_outages_are_told_by_code_in_any_language(kind, expected):
    as_django = DatabaseErrorWrapper(SimpleNamespace(Database=psycopg))

    with pytest.raises(DatabaseError) as raised, as_django:
        raise kind("Verbindung verloren" if expected else "blocked by connection 7")

    assert is_outage(raised.value) is expected


def test_a_session_that_finds_the_disk_full_gives_503_and_fails_the_health_check(
    mia, settings, monkeypatch
):
    def save(*args, **options):
        raise sqlite_error(sqlite3.SQLITE_FULL)

    settings.SESSION_SAVE_EVERY_REQUEST = True
    monkeypatch.setattr(Session, "save", save)
    monkeypatch.setattr(write_check, "try_a_write", lambda: None)
    assert async_to_sync(WriteCheck().passes)()

    assert mia.get("/history/").status_code == 503
    assert not async_to_sync(WriteCheck().passes)()


@pytest.mark.parametrize("client_leaves", [False, True])
def test_an_export_lets_go_of_its_rows_without_waiting_for_the_client(client_leaves):
    @async_to_sync
    async def download():
        loop, let_go = asyncio.get_running_loop(), asyncio.Event()

        def rows():
            try:
                yield from ([n] for n in range(10**9 if client_leaves else 2_000))
            finally:
                loop.call_soon_threadsafe(let_go.set)

        request = AsyncRequestFactory().get("/")
        response = await sync_to_async(exports.csv_response)(request, "n.csv", ["n"], rows())
        parts = aiter(response)
        first = await anext(parts)
        if client_leaves:
            await sync_to_async(response._resource_closers[0])()
        await asyncio.wait_for(let_go.wait(), 20)
        if not client_leaves:
            whole = first + b"".join([part async for part in parts])
            assert whole.split()[1:] == [b"%d" % n for n in range(2_000)]

    download()
