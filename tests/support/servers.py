"""Real servers on loopback, private to the tests that start them."""

import contextlib
import itertools
import os
import pwd
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import ClassVar

import httpx
import psycopg
import redis

from tests.support.machine import ROOT, free_port, is_listening, is_running, need, wait_until

MANAGE = (sys.executable, ROOT / "manage.py")
BANNER = "Speed is ready at"

# Under nohup a site would ignore a closed terminal too. A handler is not inherited.
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


class RedisServer:
    """A redis-server with an append-only file. Its port and data outlast stop() and kill()."""

    def __init__(self, *options):
        self.options = options
        self.program = need("redis")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.folder = Path(tempfile.mkdtemp(prefix="speed-redis-"))
        self.process = None

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--appendonly", "yes"]
        self.process = subprocess.Popen(
            [self.program, *options, "--save", "", *self.options],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
        )
        wait_until(self._answers, "Redis to answer")
        return self

    def stop(self):
        _end(self.process, signal.SIGTERM)

    def kill(self):
        _end(self.process, signal.SIGKILL)

    def restart(self, *, empty=False):
        self.stop()
        if empty:
            shutil.rmtree(self.folder)
            self.folder.mkdir()
        return self.start()

    def close(self):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _answers(self):
        assert self.process.poll() is None, "redis-server ended while starting"
        with contextlib.suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return client.ping()


class PostgresServer:
    """A PostgreSQL cluster that trusts loopback and never waits for the disk."""

    def __init__(self):
        self.programs = Path(need("postgres")).resolve().parent
        self.port = free_port()
        self.url = self._url_of("postgres")
        self.process = None
        self._numbers = itertools.count(1)
        # PostgreSQL refuses to run as root, and root's own TMPDIR may be closed to others.
        as_root = os.geteuid() == 0
        self.folder = Path(tempfile.mkdtemp(prefix="speed-pg-", dir="/tmp" if as_root else None))
        self.run_as = {"cwd": self.folder, "env": os.environ | {"LC_ALL": "C"}}
        if as_root:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.run_as |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = ["--username=speed", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run(
            [self.programs / "initdb", *options, self.folder],
            check=True,
            stdout=subprocess.DEVNULL,
            **self.run_as,
        )

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        self.process = subprocess.Popen(
            [self.programs / "postgres", "-D", self.folder, *options],
            stderr=subprocess.DEVNULL,
            **self.run_as,
        )
        wait_until(self._answers, "PostgreSQL to answer")
        return self

    def stop(self):
        _end(self.process, signal.SIGINT)  # The "fast" shutdown, which drops open connections.

    @contextlib.contextmanager
    def down(self):
        self.stop()
        yield
        self.start()

    def create_database(self, dump=None):
        """The URL of a new database, which is empty unless it is given the path of a `dump`."""
        name = f"speed_{next(self._numbers)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        url = self._url_of(name)
        if dump:
            load = [self.programs / "psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", dump, url]
            subprocess.run(load, check=True, stdout=subprocess.DEVNULL)
        return url

    def dump(self, url, path):
        subprocess.run([self.programs / "pg_dump", "-f", path, url], check=True)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _url_of(self, database):
        return f"postgres://speed@127.0.0.1:{self.port}/{database}"

    def _answers(self):
        assert self.process.poll() is None, "postgres ended while starting"
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class Site:
    """`speedsite serve` with its own data folder and port. Keyword arguments are its environment.

    Without REDIS_URL it runs its private Redis; with PATH="" as well, the in-process store.
    """

    open: ClassVar[set["Site"]] = set()

    def __init__(self, *flags, prepared=None, program=MANAGE, **env):
        self.program = program
        self.flags = ["--server", os.environ.get("TEST_SERVER", "daphne"), *map(str, flags)]
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = Path(tempfile.mkdtemp(prefix="speed-site-"))
        self.data_dir = Path(env.get("SPEED_DATA_DIR", self.folder / "data"))
        self.env = _clean_environment() | {"SPEED_DATA_DIR": str(self.data_dir)}
        self.env |= {name: str(value) for name, value in env.items()}
        self.process = None
        self.allow_tracebacks = False
        self._log = self.folder / "output.log"
        self._log.touch()
        self._banners_due = 0
        if prepared and not self.data_dir.exists():
            _copy_data(prepared, self.data_dir)
        self.used_at = time.time()
        Site.open.add(self)

    @property
    def output(self):
        """Everything that the server has printed, over all its runs."""
        return self._log.read_text(errors="replace")

    @property
    def worker_pids(self):
        listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,args="], text=True)
        rows = (line.split(None, 2) for line in listing.splitlines())
        parent = str(self.process.pid)
        return [int(row[0]) for row in rows if row[1] == parent and "speedsite.serving" in row[-1]]

    @property
    def private_redis_pid(self):
        with contextlib.suppress(FileNotFoundError, ValueError):
            return int((self.data_dir / "redis" / "redis.pid").read_text())

    def twin(self, *flags):
        """Another server, not started yet, with this one's settings, database and Redis."""
        names = ("SPEED_", "REDIS_URL", "DATABASE_URL")
        return Site(*flags, **{name: v for name, v in self.env.items() if name.startswith(names)})

    def launch(self, *command):
        """Start `serve`, or another command, without waiting for it."""
        command = command or ("serve", "--host", "127.0.0.1", "--port", str(self.port), *self.flags)
        self._banners_due = self.output.count(BANNER) + (command[0] == "serve")
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.program, *command],
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def start(self):
        return self.launch().wait_until_healthy()

    @contextlib.contextmanager
    def lent(self):
        """To one test of several. It runs, even if the last one stopped it, and has a new log."""
        self.used_at = time.time()
        if not self.process or self.process.poll() is not None:
            self.launch()
        yield self.wait_until_healthy()
        output, allowed = self.output, self.allow_tracebacks
        self._log.write_text("")
        self._banners_due, self.allow_tracebacks = 0, False
        assert allowed or "Traceback" not in output, output

    def wait_until_healthy(self):
        try:
            with httpx.Client(trust_env=False, verify=False, timeout=30) as client:
                wait_until(lambda: self._is_healthy(client), "/healthz")
        except TimeoutError as error:
            error.add_note(self.output)
            raise
        return self

    def stop(self):
        """SIGTERM. Returns the exit status."""
        return _end(self.process, signal.SIGTERM)

    def kill(self):
        """SIGKILL for the supervisor and its workers. A private Redis is left behind."""
        if self.process and self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            wait_until(lambda: not is_listening(self.port), "the port to close")

    def restart(self):
        self.stop()
        return self.start()

    def manage(self, *args, check=True, stdin="", **env):
        """Run a management command with this site's environment. Returns the finished process."""
        result = subprocess.run(
            [*self.program, *map(str, args)],
            env=self.env | env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=90,
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    def sql(self, query):
        """The rows of one statement, from whichever database the site uses."""
        if url := self.env.get("DATABASE_URL"):
            connection = psycopg.connect(url, autocommit=True)
        else:
            path = self.data_dir / "speed.sqlite3"
            connection = sqlite3.connect(path, timeout=20, isolation_level=None)
        with contextlib.closing(connection):
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else []

    def deals(self, since):
        """The logs of its rounds since that Unix time, or why they cannot be read."""
        script = f"from tests.support.deals import print_logs; print_logs({since})"
        env = {"PYTHONPATH": str(ROOT)}
        if self.private_redis_pid:
            env["REDIS_URL"] = f"unix://{self.data_dir}/redis/redis.sock"
        try:
            result = self.manage("shell", "-v0", "-c", script, check=False, **env)
        except subprocess.TimeoutExpired as error:
            return str(error)
        return result.stdout + "".join(result.stderr.splitlines()[-1:])

    def close(self):
        """End every process, remove the files, and fail if the server logged a traceback."""
        Site.open.discard(self)
        output = self.output
        self.kill()
        if (pid := self.private_redis_pid) and is_running(pid):
            os.kill(pid, signal.SIGKILL)
        shutil.rmtree(self.folder, ignore_errors=True)
        assert self.allow_tracebacks or "Traceback" not in output, output

    def _is_healthy(self, client):
        assert self.process.poll() is None, f"The server ended:\n{self.output}"
        # Until its banner, the supervisor takes a worker that is killed for a failed start.
        if self.output.count(BANNER) < self._banners_due:
            return False
        with contextlib.suppress(httpx.TransportError):
            return client.get(f"{self.url}/healthz").status_code == 200


def _copy_data(prepared, data_dir):
    """The static files are a link: there are a thousand, and a server only reads them."""
    data_dir.mkdir(mode=0o700, parents=True)
    shutil.copy(prepared / "speed.sqlite3", data_dir)
    for folder in ("static", "static-sets"):
        (data_dir / folder).mkdir()
    shutil.copy(prepared / "static" / ".fingerprint", data_dir / "static")
    [static_set] = (prepared / "static-sets").iterdir()
    (data_dir / "static-sets" / static_set.name).symlink_to(static_set)


def _clean_environment():
    ours = ("SPEED_", "DJANGO_", "REDIS_URL", "DATABASE_URL", "EMAIL_URL", "PYTEST_", "PYTHONPATH")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


def _end(process, signal_number):
    if process is None:
        return None
    process.send_signal(signal_number)
    return process.wait(timeout=30)
