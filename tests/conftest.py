"""Fixtures that start real servers. Each pytest-xdist worker has its own."""

import contextlib
import fcntl
import gc
import os
from contextlib import closing

import pytest
from django.db import connection

from realtime import incidents
from tests.support.servers import PostgresServer, RedisServer, Site

pytest_plugins = [
    "tests.support.postgresql_choice",
    "tests.support.repeatable",
    "tests.support.stack_room",
    "tests.support.thorough",
]

QUICK_PLAY = {"SPEED_COUNTDOWN_MS": 150, "SPEED_INTERMISSION_MS": 300, "SPEED_RATE_LIMITS": "off"}
QUICK_RECHECK = {"SPEED_RECHECK_MS": 500}
# Long files, and those that mostly wait, start first. The short ones then fill the gaps at the end.
FIRST = (
    *("engines/", "live/test_no_fault_decides.py", "live/test_faults.py", "serve/test_upgrades.py"),
    *("live/", "browser/", "serve/", "releases/", "sim/", "site/rooms/"),
)

gc.set_threshold(50_000)  # Django's queries and templates make the default collect all the time.


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """A wrapper, to mark before pytest-xdist reads the marks and sort after pytest-django has."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(_group(item)))
    result = yield
    items.sort(key=_rank)
    return result


def _rank(item):
    path = item.nodeid.removeprefix("tests/")
    return next((rank for rank, start in enumerate(FIRST) if path.startswith(start)), len(FIRST))


def _group(item):
    """A group's tests run on one worker, so the browsers and servers that they share start once."""
    folder = item.path.parent.name
    if folder == "engines":
        return folder
    return f"{folder}.{item.path.stem}"


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings):
    """With TEST_DATABASE=postgresql, tests/settings.py leaves the port for this to fill in."""
    if connection.vendor == "postgresql":
        connection.settings_dict["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(scope="session")
def redis_url():
    """A Redis that tests share and may flush. No site uses it unless it is told to."""
    with closing(RedisServer()) as server:
        yield server.start().url


@pytest.fixture
def redis_server():
    """A Redis for this test alone, to stop, kill and restart."""
    with closing(RedisServer()) as server:
        yield server.start()


@pytest.fixture(scope="session")
def postgres():
    with closing(PostgresServer()) as server:
        yield server.start()


def _made_once(tmp_path_factory, name, make):
    """A path that all workers share. The first to ask calls `make` with a draft of it."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    with (shared / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / name).exists():
            make(draft := shared / f"{name}.draft")
            draft.rename(shared / name)
    return shared / name


@pytest.fixture(scope="session")
def prepared_data(tmp_path_factory):
    """A data folder that is already migrated and collected."""

    def make(folder):
        with closing(Site(SPEED_DATA_DIR=folder, PATH="")) as first:
            first.start().stop()
            first.sql("PRAGMA wal_checkpoint(TRUNCATE)")

    return _made_once(tmp_path_factory, "prepared", make)


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """`postgres.create_database(migrated)` is ten times quicker than migrating an empty one."""

    def make(dump):
        with closing(PostgresServer()) as server:
            with closing(Site(DATABASE_URL=server.start().url)) as first:
                first.manage("migrate")
            server.dump(server.url, dump)

    return _made_once(tmp_path_factory, "migrated.sql", make)


@pytest.fixture(autouse=True)
def _no_incident_so_far():
    incidents.forget(incidents.pending())


@pytest.fixture(autouse=True)
def _shared_site_logs_no_traceback(request):
    if "site" not in request.fixturenames:
        yield
        return
    shared = request.getfixturevalue("site")
    before = len(shared.output)
    yield
    logged = shared.output[before:]
    assert "Traceback" not in logged, logged


@pytest.fixture
def make_site(prepared_data):
    """Makes sites that are not started yet. `prepared=None` gives one an empty data folder."""
    with contextlib.ExitStack() as sites:

        def make(*flags, prepared=prepared_data, allow_tracebacks=False, **env):
            made = sites.enter_context(closing(Site(*flags, prepared=prepared, **QUICK_PLAY | env)))
            made.allow_tracebacks = allow_tracebacks
            return made

        yield make


@pytest.fixture
def start_site(make_site):
    """start_site("--workers", 2, REDIS_URL=...) gives a running site for this test alone."""
    return lambda *flags, **env: make_site(*flags, **env).start()


@pytest.fixture(scope="module")
def _sites_of_module():
    with contextlib.ExitStack() as closing_them:
        yield {}, closing_them


@pytest.fixture
def reuse_site(_sites_of_module, prepared_data):
    """As `start_site`, but the tests of a file that ask for the same site take turns on one."""
    sites, closing_them = _sites_of_module
    with contextlib.ExitStack() as loans:

        def reuse(*flags, **env):
            if (key := (flags, *sorted(env.items()))) not in sites:
                made = Site(*flags, prepared=prepared_data, **QUICK_PLAY | env)
                sites[key] = closing_them.enter_context(closing(made))
            return loans.enter_context(sites[key].lent())

        yield reuse


@pytest.fixture(scope="module")
def module_redis():
    """For `reuse_site`. A test that stops it starts it again."""
    with closing(RedisServer()) as server:
        yield server.start()
