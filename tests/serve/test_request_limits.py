"""Requests that are too large, too slow or too many, with no proxy in front."""

import asyncio
import contextlib
import http.client
import resource
import socket
import sqlite3
import sys

import pytest

from speedsite.http.bodies import MAX_BODY_BYTES, limit_bodies
from speedsite.ops import open_files
from tests.support.machine import ROOT, wait_until
from tests.support.players import Visitor, open_table
from tests.support.servers import Site

TIMEOUT_MS = 600
HARD_LIMIT = 128
WITH_FEW_FILES = (
    f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (64, {HARD_LIMIT}));"
    f"import sys; sys.path.insert(0, {str(ROOT)!r}); from speedsite.cli import main; main()"
)
HEALTHZ = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
HALF_A_POST = b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\nx"


@pytest.fixture(scope="module", params=["daphne", "uvicorn"])
def strict(request, prepared_data):
    site = Site(
        *("--server", request.param),
        prepared=prepared_data,
        program=(sys.executable, "-c", WITH_FEW_FILES),
        PATH="",
        SPEED_RATE_LIMITS="off",
        SPEED_REQUEST_TIMEOUT_MS=TIMEOUT_MS,
    )
    with contextlib.closing(site):
        yield site.start()


def connect(site, first_bytes=b""):
    client = socket.create_connection(("127.0.0.1", site.port), timeout=20)
    client.sendall(first_bytes)
    return client


def status(client):
    with http.client.HTTPResponse(client) as response:
        response.begin()
        response.read()
        return response.status


def trickle_until_closed(client, byte):
    client.settimeout(0.05)

    def is_closed():
        try:
            client.sendall(byte)
            return not client.recv(4096)
        except TimeoutError:
            return False
        except ConnectionError:
            return True

    wait_until(is_closed, "the server to hang up")


@pytest.mark.parametrize("method", ["POST", "GET", "PUT"])
def test_a_declared_body_that_is_too_large_is_refused_unread(strict, method):
    head = f"{method} / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_BODY_BYTES + 1}\r\n\r\n"
    with connect(strict, head.encode()) as client:
        assert status(client) == 413


def test_a_chunked_body_is_refused_before_it_ends_and_the_sender_hears_why(strict):
    head = b"POST / HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
    with connect(strict, head + (b"10000\r\n" + bytes(0x10000) + b"\r\n") * 64) as client:
        assert status(client) == 413


def test_the_largest_body_reaches_the_site_again_and_again(strict):
    head = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    with connect(strict) as client:
        for _ in range(3):
            client.sendall(head % MAX_BODY_BYTES + bytes(MAX_BODY_BYTES))
            assert status(client) == 200


def test_endless_headers_are_refused(strict):
    with connect(strict, b"GET / HTTP/1.1\r\n") as client:
        client.sendall(b"X-Padding: %s\r\n" % (b"x" * 1000) * 70)
        assert status(client) == 400


async def test_slow_and_silent_requests_are_closed_but_a_socket_is_not(strict):
    host, _, table = open_table(strict.url)
    player = await host.sit(table, ready=False)
    starts = [(b"", b""), (b"GET /", b"x"), (HALF_A_POST, b"x"), (HEALTHZ + HALF_A_POST, b"x")]

    def send_slowly(first_bytes, byte):
        with connect(strict, first_bytes) as client:
            trickle_until_closed(client, byte)

    await asyncio.gather(*(asyncio.to_thread(send_slowly, *start) for start in starts))

    await player.socket.send("nonsense")
    await player.next("error")
    await player.close()


def test_an_answer_may_take_longer_than_the_deadline(strict):
    visitor = Visitor(strict.url)
    visitor.get("/")
    form = f"csrfmiddlewaretoken={visitor.http.cookies['csrftoken']}"
    request = (
        f"POST /play/friend/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(form)}\r\n"
        f"Cookie: csrftoken={visitor.http.cookies['csrftoken']}\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{form}"
    )
    with contextlib.closing(sqlite3.connect(strict.data_dir / "speed.sqlite3")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        with connect(strict, request.encode()) as waiting:
            for _ in range(2):
                with connect(strict) as silent:
                    trickle_until_closed(silent, b"")
            assert visitor.get("/healthz").status_code == 200, "busy is not down"
            writer.rollback()

            assert status(waiting) == 302


def test_more_slow_requests_than_files_shut_nobody_out(strict):
    with contextlib.ExitStack() as clients:
        for number in range(HARD_LIMIT + 32):
            clients.enter_context(connect(strict, HALF_A_POST))
            if number % 16 == 0:
                with connect(strict, HEALTHZ) as visitor:
                    assert status(visitor) == 200

    assert strict.output.count(f"{HARD_LIMIT // 2} connections have yet to send") <= 1


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has prlimit.")
def test_the_file_limit_is_raised_and_reaching_it_is_logged_once(strict):
    [worker] = strict.worker_pids
    before = resource.prlimit(worker, resource.RLIMIT_NOFILE, (3, HARD_LIMIT))
    try:
        wait_until(lambda: "reached its limit of 3 open files" in strict.output, "the log line")
    finally:
        resource.prlimit(worker, resource.RLIMIT_NOFILE, before)

    assert before == (HARD_LIMIT, HARD_LIMIT)
    assert strict.output.count("open files") == 1


def test_the_file_limit_settles_for_what_macos_allows(monkeypatch):
    limits = [256, resource.RLIM_INFINITY]

    def set_limits(_, wanted):
        if wanted[0] > 24_576:
            raise ValueError("current limit exceeds maximum limit")
        limits[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda _: limits)
    monkeypatch.setattr(resource, "setrlimit", set_limits)
    open_files.raise_limit()

    assert limits == [10_240, resource.RLIM_INFINITY]


async def test_under_any_other_server_a_slow_body_gets_408():
    sent = asyncio.Queue()

    await limit_bodies(None, 0.01)({"headers": []}, asyncio.Queue().get, sent.put)

    assert sent.get_nowait()["status"] == 408
