import os
import subprocess
import sys

import pytest

from tests.support.machine import ROOT

NOT_ABOUT_QUERIES = [
    *("*languages", "translators", "right_to_left"),
    *("proxies", "routes", "local_link", "limits", "next"),
]


@pytest.mark.timeout(3600)
def test_the_site_tests_pass_on_postgresql_too(postgres):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    ignored = [f"--ignore-glob=*/test_{name}.py" for name in NOT_ABOUT_QUERIES]

    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/site", *ignored],
        cwd=ROOT,
        env=env | {"TEST_DATABASE_URL": postgres.create_database()},
        capture_output=True,
        text=True,
    )

    assert run.returncode == 0, run.stdout + run.stderr
