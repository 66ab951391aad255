"""A pytest plugin that saves tests from a slow path in Python 3.11 and 3.12.

They keep frames in chunks of 16 kB, and map and unmap one for each call that crosses an edge, which
Django's deep calls do thousands of times in a test (CPython's gh-142183). A frame that needs just
over half of a big chunk leaves the rest to all the calls under it.
"""

import pytest


@pytest.hookimpl
def pytest_runtest_protocol(item, nextitem):
    return item.config.pluginmanager.get_plugin("runner").pytest_runtest_protocol(item, nextitem)


pytest_runtest_protocol.__code__ = pytest_runtest_protocol.__code__.replace(co_stacksize=2**15)
