"""Faults that last for a `with` block, in servers that the caller started."""

import os
import resource
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress

import psycopg

from tests.support.managed_redis import ask


@contextmanager
def stopped(*pids):
    try:
        _signal(pids, signal.SIGSTOP)
        yield
    finally:
        _signal(pids, signal.SIGCONT)


@contextmanager
def redis_full(server):
    ask(server, "CONFIG SET", "maxmemory", 1)
    try:
        yield
    finally:
        ask(server, "CONFIG SET", "maxmemory", 0)


@contextmanager
def disk_full(*pids):
    """For Linux. No file grows past a size that leaves room for the log, and not for a database."""
    try:
        _limit_files(pids, 16 * 1024)
        yield
    finally:
        _limit_files(pids, resource.RLIM_INFINITY)


@contextmanager
def sqlite_locked(site):
    path = site.data_dir / "speed.sqlite3"
    with closing(sqlite3.connect(path, timeout=20, isolation_level=None)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def postgres_hung(server):
    # The parent goes first, so that it starts no more children.
    with stopped(server.process.pid), stopped(*_children(server.process.pid)):
        yield


@contextmanager
def table_locked(database_url, table):
    with psycopg.connect(database_url) as connection:
        connection.execute(f"LOCK TABLE {table}")
        yield


def _limit_files(pids, size):
    for pid in pids:
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def _children(parent):
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
    return [int(pid) for pid, ppid in map(str.split, listing.splitlines()) if int(ppid) == parent]


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
