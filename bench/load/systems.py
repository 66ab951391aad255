"""The systems under load. Each run gets a new server, so none inherits another's heap or data."""

import contextlib
import re
import shutil
import sys
import time
from argparse import ArgumentTypeError
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bench.load import machine, node
from bench.report import progress
from tests.support.machine import ROOT, find, free_port, is_listening, wait_until
from tests.support.players import Visitor, open_table
from tests.support.servers import Site

USUAL = {
    "daphne": "Speed on Daphne",
    "uvicorn": "Speed on uvicorn",
    "boardgame": "boardgame.io",
    "colyseus": "Colyseus",
    "echo": "WebSocket echo",
}
SERVERS = ("daphne", "uvicorn")
VARIANTS = {
    "workers": "two workers",
    "slower": "made a tenth slower",
    "always-wait": "every tap waiting for the other seat",
    "collector": "with Python's own collector",
}
SIGN_INS = 20
SETTINGS = {
    "SPEED_RATE_LIMITS": "off",
    "SPEED_COUNTDOWN_MS": 0,
    "SPEED_INTERMISSION_MS": 0,
    "SPEED_IDLE_MS": 86_400_000,  # Tables made at the start must last to the last repeat.
}


class System(NamedTuple):
    name: str
    variant: str = ""
    checkout: str = ""
    """Another copy of the project, with a .venv of its own."""

    @classmethod
    def parse(cls, typed: str) -> "System":
        """NAME, or for Speed NAME[-VARIANT][@CHECKOUT]."""
        named, _, checkout = typed.partition("@")
        name, _, variant = named.strip().lower().partition("-")
        if name not in (SERVERS if variant or checkout else USUAL):
            raise ArgumentTypeError(f"there is no system {typed}")
        if variant and variant not in VARIANTS:
            raise ArgumentTypeError(f"there is no variant {variant}")
        if checkout and not Path(checkout, ".venv").is_dir():
            raise ArgumentTypeError(f"{checkout} has no .venv: run scripts/test --version there")
        return cls(name, variant, checkout)

    @property
    def is_speed(self) -> bool:
        return self.name in SERVERS

    def __str__(self) -> str:
        parts = USUAL[self.name], VARIANTS.get(self.variant), self.checkout
        return ", ".join(filter(None, parts))


@dataclass
class Seed:
    """A data folder that is filled once, over HTTP, and copied for each Speed server."""

    site: Site
    tickets: list[dict[str, object]] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    staff_cookie: str = ""


@dataclass
class Server:
    port: int
    pids: list[int]
    """The one that serves comes first."""
    site: Site | None = None

    def stalls(self) -> list[int]:
        """Each time so far that the event loop ran late, in milliseconds."""
        output = self.site.output if self.site else ""
        return [int(ms) for ms in re.findall(r"Stalled for (\d+) ms", output)]

    def rounds_saved(self) -> int:
        return int(self.site.sql("SELECT count(*) FROM games_round")[0][0]) if self.site else 0


def fill(seed: Seed, tables: int, *, demo_matches: int | None) -> None:
    """With `demo_matches`, there are also accounts to sign in to and a member of staff."""
    if not find("redis"):
        raise SystemExit("This benchmark needs redis-server or valkey-server.")
    site = seed.site.start()
    with ThreadPoolExecutor(2) as pool:
        for host, friend, path in pool.map(open_table, [site.url] * tables):
            seed.tickets.append({"path": path, "cookies": [_cookie(host), _cookie(friend)]})
            if len(seed.tickets) % 200 == 0 or len(seed.tickets) == tables:
                progress(f"Made {len(seed.tickets):,} of {tables:,} tables")
    if demo_matches is not None:
        progress(f"Making {SIGN_INS} accounts and {demo_matches:,} simulated matches")
        seed.names = [Visitor(site.url).sign_up() for _ in range(SIGN_INS)]
        staff = Visitor(site.url)
        name = staff.sign_up()
        site.sql(f"UPDATE lobby_user SET is_staff = 1, is_superuser = 1 WHERE username = '{name}'")
        seed.staff_cookie = _cookie(staff)
    site.stop()
    if demo_matches and site.launch("demo_data", f"--matches={demo_matches}").process.wait():
        raise SystemExit(site.output)


@contextlib.contextmanager
def serving(system: System, seed: Seed) -> Iterator[Server]:
    if system.is_speed:
        root = Path(system.checkout or ROOT).resolve()
        program = (
            root / ".venv/bin/python" if system.checkout else sys.executable,
            root / "manage.py",
        )
        flags = "--server", system.name, "--workers", 2 if system.variant == "workers" else 1
        probe = {"DJANGO_SETTINGS_MODULE": "bench.load.probe", "BENCH_VARIANT": system.variant}
        env = SETTINGS | probe | {"PYTHONPATH": root}
        with contextlib.closing(Site(*flags, program=program, **env)) as site:
            # Redis starts empty, so that what it holds for a table counts as growth.
            without_redis = shutil.ignore_patterns("redis")
            shutil.copytree(seed.site.data_dir, site.data_dir, ignore=without_redis)
            with contextlib.chdir(root):  # A worker looks here first for its modules.
                site.start()
            assert site.process
            wait_until(lambda: _is_quiet(site.worker_pids), "every worker to start")
            pids = [*site.worker_pids, site.private_redis_pid, site.process.pid]
            yield Server(site.port, pids, site)
    else:
        port = free_port()
        with node.running(f"servers/{system.name}.js", port) as peer:
            wait_until(lambda: is_listening(port) or peer.poll() is not None, str(system))
            yield Server(port, [peer.pid])


def _is_quiet(pids: list[int]) -> bool:
    before = machine.cpu_seconds(pids)
    time.sleep(0.3)
    return machine.cpu_seconds(pids) - before < 0.03


def _cookie(visitor: Visitor) -> str:
    return "; ".join(f"{name}={value}" for name, value in visitor.http.cookies.items())
