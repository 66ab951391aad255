"""The benchmarks are too long for CI, and run without the Django settings that tests have."""

import os
import subprocess
import sys

from tests.support.machine import ROOT


def test_every_benchmark_can_be_imported():
    names = [f"bench.{file.stem}" for file in (ROOT / "bench").glob("[a-z]*.py")]
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    code = f"import bench.load.__main__, {', '.join(names)}"

    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=env, capture_output=True)

    assert done.returncode == 0, done.stderr.decode()
