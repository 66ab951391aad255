"""SQLite's writers take turns, on a real file."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from django.db import IntegrityError, OperationalError, connections, transaction
from django.db.utils import ConnectionHandler

from realtime.db import query_timeout
from realtime.db.outages import is_outage
from realtime.db.sqlite import base
from speedsite.config import backends
from tests.support.machine import wait_until

ALIAS = "on a file"


@pytest.fixture
def file(tmp_path, monkeypatch, django_db_blocker):
    config = ConnectionHandler({"default": backends.database("", tmp_path, 30)}).settings["default"]
    monkeypatch.setitem(connections.settings, ALIAS, config)
    with django_db_blocker.unblock():
        run("CREATE TABLE numbers (n UNIQUE)")
        yield config["NAME"]
        connections[ALIAS].close()
        del connections[ALIAS]


def run(sql):
    with connections[ALIAS].cursor() as cursor:
        return cursor.execute(sql).fetchall()


def insert(number):
    with closing(connections[ALIAS]):
        run(f"INSERT INTO numbers VALUES ({number})")


def wait_for_queue(file, length):
    wait_until(lambda: len(base._queues[str(file)]._turns) == length, "the writer to queue")


def test_writers_are_served_in_the_order_that_they_came(file):
    with ThreadPoolExecutor(8) as threads, transaction.atomic(ALIAS):
        for number in range(8):
            threads.submit(insert, number)
            wait_for_queue(file, number + 2)

    assert run("SELECT n FROM numbers ORDER BY rowid") == [(n,) for n in range(8)]


def test_a_queue_that_moves_may_take_longer_than_the_time_out(file, monkeypatch):
    clock, may_go = SimpleNamespace(now=0, sleep=lambda _: None), threading.Event()
    clock.monotonic = lambda: clock.now
    monkeypatch.setattr(base, "time", clock)
    time_left = []
    outwait = base._outwait_lock
    monkeypatch.setattr(
        base,
        "_outwait_lock",
        lambda execute, left: time_left.append(left()) or outwait(execute, left),
    )

    def slow_insert(number):
        with closing(connections[ALIAS]), transaction.atomic(ALIAS):
            may_go.wait()
            clock.now += 20
            run(f"INSERT INTO numbers VALUES ({number})")

    with ThreadPoolExecutor(4) as threads:
        writers = [threads.submit(slow_insert, number) for number in range(4)]
        wait_for_queue(file, 4)
        may_go.set()

    assert [each.exception() for each in writers] == [None] * 4
    assert min(time_left) == 10


def test_a_lock_that_stays_fails_everyone_in_the_queue_and_no_reader(file):
    def impatient(number):
        with query_timeout.at_most(0.05):
            insert(number)

    with closing(sqlite3.connect(file)) as other, ThreadPoolExecutor(5) as threads:
        other.execute("BEGIN IMMEDIATE")
        errors = [each.exception() for each in [threads.submit(impatient, n) for n in range(5)]]
        assert run("SELECT n FROM numbers") == []

    assert all(isinstance(error, OperationalError) and is_outage(error) for error in errors)
    insert(1)


def test_a_writer_that_fails_gives_up_its_turn(file):
    insert(1)

    with suppress(IntegrityError):
        run("INSERT INTO numbers VALUES (1)")
    assert not base._queues[str(file)]._turns
    with suppress(IntegrityError), transaction.atomic(ALIAS):
        run("INSERT INTO numbers VALUES (1)")
    assert not base._queues[str(file)]._turns
