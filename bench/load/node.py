"""The Node side, in bench/peers: its packages, and the load driver."""

import contextlib
import json
import os
import select
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.report import progress

FOLDER = Path(__file__).resolve().parents[1] / "peers"
PATIENCE_S = 600


def install() -> None:
    if not (shutil.which("node") and shutil.which("npm")):
        raise SystemExit("This benchmark needs Node 20 or later, with npm.")
    lock, installed = FOLDER / "package-lock.json", FOLDER / "node_modules/.package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        progress("Installing the peers")
        command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(command, cwd=FOLDER, stdout=subprocess.DEVNULL, check=True)


@contextlib.contextmanager
def running(*arguments: object) -> Iterator[subprocess.Popen[str]]:
    # boardgame.io would take FLATFILE_DIR as its store.
    env = {name: value for name, value in os.environ.items() if name != "FLATFILE_DIR"}
    with subprocess.Popen(
        ["node", *map(str, arguments)],
        cwd=FOLDER,
        env=env | {"NODE_ENV": "production"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


class Driver:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin
        assert process.stdout
        self._orders, self._answers = process.stdin, process.stdout

    def ask(self, order: str, **arguments: object) -> Any:
        """One of the `orders` in driver.js."""
        print(json.dumps([order, arguments]), file=self._orders, flush=True)
        if not select.select([self._answers], [], [], PATIENCE_S)[0]:
            raise SystemExit(f"The driver did not finish `{order}` in {PATIENCE_S} s.")
        if not (line := self._answers.readline()):
            raise SystemExit(f"The driver ended during `{order}`; its error is above.")
        return json.loads(line)
