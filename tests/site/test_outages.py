"""Which failures of the database are outages, and what an export holds on to."""

import asyncio
import sqlite3

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.test import AsyncRequestFactory

from games import exports
from speedsite import outage
from speedsite.write_check import WriteCheck


def test_a_session_that_finds_the_disk_full_gives_503_and_fails_the_health_check(
    mia, settings, monkeypatch
):
    def save(*args, **options):
        full = sqlite3.OperationalError("database or disk is full")
        full.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise OperationalError(*full.args) from full

    settings.SESSION_SAVE_EVERY_REQUEST = True
    monkeypatch.setattr(outage, "_found_full_at", outage._found_full_at)
    monkeypatch.setattr(Session, "save", save)
    monkeypatch.setattr(WriteCheck, "_write", lambda _: None)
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
