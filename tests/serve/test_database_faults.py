"""A database that is full, read-only, locked or hung, and exports that end badly."""

import contextlib
import os
import resource
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from tests.support.machine import wait_until
from tests.support.players import Visitor
from tests.support.servers import Site

POOL_SIZE = 10
OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
TIMEOUTS = {"SPEED_DATABASE_TIMEOUT_MS": 700, "SPEED_REQUEST_TIMEOUT_MS": 300}


@pytest.fixture(scope="module")
def on_postgres(prepared_data, postgres, migrated):
    url = postgres.create_database(migrated)
    env = TIMEOUTS | {"DATABASE_URL": url, "SPEED_RATE_LIMITS": "off"}
    with contextlib.closing(Site(prepared=prepared_data, PATH="", **env)) as site:
        site.allow_tracebacks = True
        yield site.start()


@pytest.fixture(scope="module")
def boss(on_postgres):
    visitor = Visitor(on_postgres.url)
    name = visitor.sign_up()
    on_postgres.sql(
        f"UPDATE lobby_user SET is_staff = true, is_superuser = true WHERE username = '{name}'"
    )
    return visitor


@contextlib.contextmanager
def locked(site, table):
    with psycopg.connect(site.env["DATABASE_URL"]) as holder:
        holder.execute(f"LOCK TABLE {table}")
        yield


@contextlib.contextmanager
def slow_matches(site):
    """Queries on matches take as long as this lasts, though the table is not locked."""
    with psycopg.connect(site.env["DATABASE_URL"]) as holder:
        holder.execute("REINDEX INDEX games_match_pkey")
        yield


def assert_down(site):
    visitor = Visitor(site.url)
    assert visitor.post("/play/friend/").status_code == 503
    wait_until(lambda: visitor.get("/healthz").status_code == 503, "/healthz to fail")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has prlimit.")
def test_sqlite_that_cannot_be_written_is_an_outage_until_it_can(start_site):
    site = start_site(PATH="", **TIMEOUTS)
    [worker] = site.worker_pids

    before = resource.prlimit(worker, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
    wait_until(lambda: Visitor(site.url).get("/healthz").status_code == 503, "/healthz to fail")
    assert_down(site)
    resource.prlimit(worker, resource.RLIMIT_FSIZE, before)

    site.wait_until_healthy()
    Visitor(site.url).go("/play/friend/")


def test_a_read_only_postgresql_is_an_outage(on_postgres, postgres):
    name = on_postgres.env["DATABASE_URL"].rpartition("/")[2]

    def set_read_only(value):
        with psycopg.connect(postgres.url, autocommit=True) as admin:
            admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")
        on_postgres.sql(f"SELECT pg_terminate_backend(pid) {OTHERS}")

    set_read_only("on")
    try:
        wait_until(lambda: Visitor(on_postgres.url).get("/healthz").status_code == 503, "a 503")
        assert_down(on_postgres)
    finally:
        set_read_only("off")
    on_postgres.wait_until_healthy()


def test_a_locked_table_gives_503_and_leaves_no_query_waiting(on_postgres, boss):
    with locked(on_postgres, "games_match"):
        assert boss.get("/history/").status_code == 503
        waiting = f"SELECT 1 {OTHERS} AND wait_event_type = 'Lock'"
        wait_until(lambda: not on_postgres.sql(waiting), "the query to be cancelled")

    assert boss.get("/history/").status_code == 200


def test_a_postgresql_that_hangs_gives_503(on_postgres, postgres, boss):
    backends = [pid for [pid] in on_postgres.sql(f"SELECT pid {OTHERS}")]

    def tell_all(signal_number):
        for pid in (postgres.process.pid, *backends):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal_number)

    tell_all(signal.SIGSTOP)
    try:
        assert boss.get("/history/").status_code == 503
    finally:
        tell_all(signal.SIGCONT)
    wait_until(lambda: boss.get("/history/").status_code == 200, "pages to come back")


@pytest.mark.parametrize("path", ["/admin/stats/", "/history/export.csv"])
def test_the_dashboard_and_exports_outwait_an_ordinary_page(on_postgres, boss, path):
    with ThreadPoolExecutor() as threads:
        with slow_matches(on_postgres):
            slow = threads.submit(boss.get, path)
            for _ in range(2):
                assert boss.get("/history/").status_code == 503

        assert slow.result().status_code == 200


@pytest.mark.parametrize("path", ["/admin/stats/", "/history/export.csv"])
def test_they_do_not_wait_for_a_locked_table(on_postgres, boss, path):
    with locked(on_postgres, "games_match"):
        assert boss.get(path).status_code == 503


def test_exports_that_fail_are_cut_off_and_leak_no_connection(on_postgres, boss):
    on_postgres.sql("ALTER TABLE games_match RENAME TO hidden")
    try:
        # Together, because Daphne clears up only once a second.
        with ThreadPoolExecutor(POOL_SIZE) as threads:
            failing = [threads.submit(boss.get, "/history/export.csv") for _ in range(POOL_SIZE)]
    finally:
        on_postgres.sql("ALTER TABLE hidden RENAME TO games_match")

    assert all(isinstance(each.exception(), httpx.TransportError) for each in failing)
    assert not any(isinstance(each.exception(), httpx.TimeoutException) for each in failing)
    assert boss.get("/history/export.csv").status_code == 200


def test_clients_that_leave_an_export_leak_no_connection(on_postgres, boss):
    cookie = boss.http.cookies["sessionid"]
    request = f"GET /history/export.csv HTTP/1.1\r\nHost: localhost\r\nCookie: sessionid={cookie}"
    waiting = f"SELECT 1 {OTHERS} AND wait_event_type = 'Lock' AND query LIKE 'DECLARE%'"
    for _ in range(POOL_SIZE):
        with (
            slow_matches(on_postgres),
            socket.create_connection(("127.0.0.1", on_postgres.port)) as client,
        ):
            client.sendall(f"{request}\r\n\r\n".encode())
            wait_until(lambda: on_postgres.sql(waiting), "the export to start")

    assert boss.get("/history/export.csv").status_code == 200
