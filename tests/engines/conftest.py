"""One site, and one browser of each engine, for all of these tests."""

import contextlib
import functools
from contextlib import closing

import pytest

from tests.engines.household import Household
from tests.phones.browsers import ENGINES, start_browser
from tests.phones.framed import FramedPhone
from tests.phones.proxy import HOST, Proxy
from tests.support.catalogs import write_pseudo_language
from tests.support.machine import ROOT
from tests.support.servers import RedisServer, Site

BARE_ADDRESS = "192.168.1.20"
"""Only a name that the proxy may answer to."""
SETTINGS = {
    "SPEED_COUNTDOWN_MS": 0,
    "SPEED_INTERMISSION_MS": 0,
    "SPEED_IDLE_MS": 7_200_000,  # The household's tables wait for the last engine.
    "SPEED_NO_SHOW_MS": 7_200_000,
    "SPEED_RATE_LIMITS": "off",
    "SPEED_ALLOWED_HOSTS": f"{HOST},{BARE_ADDRESS}",
    "EMAIL_URL": "consolemail://",
    "DJANGO_SETTINGS_MODULE": "tests.engines.settings",
    "PYTHONPATH": ROOT,
}


@pytest.fixture(scope="package")
def engine_site(prepared_data):
    with closing(RedisServer()) as store:
        site = Site(prepared=prepared_data, REDIS_URL=store.start().url, **SETTINGS)
        with closing(site):
            write_pseudo_language(site.data_dir / "locale")
            yield site.start()


@pytest.fixture(scope="package")
def household(engine_site):
    return Household(engine_site)


@pytest.fixture(scope="package")
def _running_phone(engine_site):
    with contextlib.ExitStack() as stack:

        @functools.cache
        def start(engine):
            proxy = Proxy(engine_site.port)
            stack.callback(proxy.close)
            session, folder = stack.enter_context(start_browser(engine, proxy.server_port))
            return FramedPhone(engine, session, folder, proxy)

        yield start


@pytest.fixture
def phone_with(_running_phone):
    """phone_with("webkit") gives that engine's phone, as new. An error on it fails the test."""
    phones = []

    def take(engine):
        phone = _running_phone(engine)
        phone.reset()
        phones.append(phone)
        return phone

    yield take
    errors = [error for phone in phones for error in phone.take_errors()]
    for phone in phones:
        phone.open("about:blank")  # Or a table would go on drawing, and a bot playing.
    assert errors == []


@pytest.fixture(params=ENGINES)
def phone(request, phone_with):
    return phone_with(request.param)
