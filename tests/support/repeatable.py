"""A pytest plugin that makes a failure say how to repeat it."""

import os
import random
import secrets
import time

import pytest
from hypothesis import HealthCheck, settings

from tests.support.servers import Site

SEED = os.environ.get("TEST_SEED") or secrets.token_hex(4)
_STARTED_AT = pytest.StashKey[float]()

# Hypothesis prints its own examples, but by default it also fails those that a busy machine slows.
settings.register_profile(
    "untimed", settings.default, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("untimed")


@pytest.fixture(autouse=True)
def _seeded(request, monkeypatch):
    """In this process, `random`, `SystemRandom` and `secrets` all follow from the seed."""
    seed = f"{SEED} {request.path.parent.name} {request.path.name} {request.node.name}"
    random.seed(seed)
    monkeypatch.setattr(random, "_urandom", random.Random(f"system {seed}").randbytes)


def pytest_runtest_setup(item):
    item.stash[_STARTED_AT] = time.time()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A real server's shuffles have no seed, so its rounds are printed instead."""
    report = yield
    if report.failed and call.when != "teardown":
        report.sections.append(("To repeat it", f"TEST_SEED={SEED}"))
        since, fixtures = item.stash[_STARTED_AT], item.funcargs.values()
        used = (site for site in Site.open if site.used_at > since or site in fixtures)
        for site in {site.data_dir: site for site in used if site.process}.values():
            report.sections.append((f"The end of the log of {site.url}", site.output[-3000:]))
            report.sections.append((f"Rounds dealt by {site.url}", site.deals(since)))
    return report
