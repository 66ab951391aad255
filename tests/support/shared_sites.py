"""Sites that a folder's tests share. Its conftest.py imports them, so they stop with its last test.

Even idle, a server takes about 2% of a core.
"""

from contextlib import closing

import pytest

from tests.conftest import QUICK_PLAY, QUICK_RECHECK
from tests.support.servers import RedisServer, Site


@pytest.fixture(scope="package")
def site(prepared_data):
    """A running site on real Redis that tests share, with short pauses and no rate limits."""
    env = QUICK_PLAY | QUICK_RECHECK
    with (
        closing(RedisServer()) as store,
        closing(Site(prepared=prepared_data, REDIS_URL=store.start().url, **env)) as shared,
    ):
        shared.allow_tracebacks = True  # Blamed on the test that caused them.
        yield shared.start()


@pytest.fixture(scope="package")
def second_site(site):
    """Another server on the shared site's database and Redis. This one runs on uvicorn."""
    with closing(site.twin("--server", "uvicorn")) as second:
        yield second.start()
