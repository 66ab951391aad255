"""A pytest plugin that chooses which of the site's tests `-m postgresql` runs.

Most of them repeat the SQL of others, and show nothing new on a second database. So a run on
SQLite notes each test's statements, and a few tests that make all of them between them get the
mark in the next run. Mark a test by hand if the values in its queries matter too.
"""

import functools
import re
import zlib

import pytest
from django.db import connection

_CACHE_KEY = "speed/postgresql"
_SET_UP_COST = 50
"""In queries, which stand for a test's time because their number is the same in every run."""

_noted = {}


@functools.cache
def _shape(sql):
    """Without numbers, and however many values or rows it has."""
    sql = re.sub(r"\d+", "", sql)
    return re.sub(r"(\(%s\), )+", "", re.sub(r"(%s, )+", "", sql))


@pytest.fixture
def noted_statements(record_property):
    statements, count = set(), 0

    def note(execute, sql, params, many, context):
        nonlocal count
        count += 1
        # PostgreSQL refuses a NUL, and ends the whole transaction at an error.
        has_nul = not many and any(isinstance(each, str) and "\0" in each for each in params or ())
        statements.add((shape := _shape(sql), "NUL" if has_nul else ""))
        try:
            return execute(sql, params, many, context)
        except Exception:
            statements.add((shape, "error"))
            raise

    with connection.execute_wrapper(note):
        yield
    if connection.vendor == "sqlite":
        record_property("sql", (count, [zlib.crc32(repr(each).encode()) for each in statements]))


def pytest_runtest_logreport(report):
    """With pytest-xdist, the main process hears the reports of all the workers."""
    if noted := dict(report.user_properties).get("sql"):
        _noted[_name(report)] = noted[0] + _SET_UP_COST, set(noted[1])


def pytest_sessionfinish(session):
    config = session.config
    if _noted and hasattr(config, "cache") and not hasattr(config, "workerinput"):
        config.cache.set(_CACHE_KEY, covering(_noted))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    chosen = set(config.cache.get(_CACHE_KEY, ())) if hasattr(config, "cache") else ()
    for item in items:
        if _name(item) in chosen:
            item.add_marker(pytest.mark.postgresql)


def covering(tests):
    """Given each test's cost and statements, it takes the best value until none is left out."""
    missing = {name: set(tests[name][1]) for name in sorted(tests)}
    chosen = []
    while missing := {name: left for name, left in missing.items() if left}:
        chosen.append(best := max(missing, key=lambda name: len(missing[name]) / tests[name][0]))
        missing = {name: left - missing[best] for name, left in missing.items()}
    return chosen


def _name(test):
    """Without the group that pytest-xdist adds."""
    return re.sub(r"@[\w.]+$", "", test.nodeid)
