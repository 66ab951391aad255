"""A Redis of the site's own, on a Unix socket, with its files in the data folder."""

import contextlib
import fcntl
import hashlib
import logging
import os
import shutil
import stat
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Self
from urllib.parse import quote

import redis
from django.core.management import CommandError

from games.live.stores.file import TRIAL_BYTES
from realtime.incidents import Kind

logger = logging.getLogger(__name__)

_MAX_SOCKET_PATH = 100  # The kernel allows 103 bytes on macOS and 107 on Linux.
_START_SECONDS = 30
_STOP_SECONDS = 10
_RETRY_SECONDS = 2


def find_redis() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


class PrivateRedis:
    """Runs for the length of a `with` block. One left behind by a killed server is adopted."""

    def __init__(self, program: str, data_folder: Path) -> None:
        self._program = str(Path(program).absolute())
        self._folder = data_folder / "redis"
        self._log = self._folder / "redis.log"
        self._socket = _socket_folder(self._folder) / "redis.sock"
        self._first_socket = self._socket.with_name("start.sock")
        """Used until Redis first answers, so that no worker writes to one that fails to start."""
        self._child: subprocess.Popen[bytes] | None = None
        self._retry_at = 0.0
        self._last_problem = ""
        self.url = _url(self._socket)

    def __enter__(self) -> Self:
        if problem := self._start():
            raise CommandError(f"The private Redis did not start: {problem}.")
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def revive(self) -> None:
        if time.monotonic() < self._retry_at or self._is_running():
            return
        problem = self._try_a_write() or self._start()
        if not problem:
            logger.warning(
                "The private Redis ended and was started again; see %s.",
                self._log,
                extra={"incident": Kind.RESTART, "summary": "The private Redis"},
            )
        elif problem != self._last_problem:
            logger.error("The private Redis ended, and cannot start yet: %s.", problem)
        self._last_problem, self._retry_at = problem, time.monotonic() + _RETRY_SECONDS

    def _try_a_write(self) -> str:
        """On a full disk Redis starts, and ends again at its first write."""
        try:
            with tempfile.TemporaryFile(dir=self._folder.parent) as trial:
                trial.write(bytes(TRIAL_BYTES))
        except OSError as error:
            return str(error.strerror)
        return ""

    def _start(self) -> str:
        """Gives what went wrong, if anything. The files are at fault if it starts without them."""
        if not (problem := self._try_to_start()):
            return ""
        try:
            kept = Path(tempfile.mkdtemp(prefix="damaged-", dir=self._folder.parent))
            files = self._folder.rename(kept / self._folder.name)
        except OSError:
            return problem
        if self._try_to_start():
            shutil.rmtree(self._folder, ignore_errors=True)
            files.rename(self._folder)
            kept.rmdir()
            return problem
        logger.warning(
            "Redis could not read its files, which are now in %s. Tables are rebuilt from the "
            "database, and rounds in play are dealt again.",
            kept,
        )
        return ""

    def _try_to_start(self) -> str:
        deadline = time.monotonic() + _START_SECONDS
        try:
            self._launch_unless_running()
        except OSError as error:
            return str(error)
        while self._is_running() and time.monotonic() < deadline:
            if _answers(self._first_socket):
                self._first_socket.replace(self._socket)
            if _answers(self._socket):
                return ""
            time.sleep(0.02)
        self.stop()
        return f"see {self._log}"

    def _launch_unless_running(self) -> None:
        options = {
            "port": "0",
            "unixsocket": str(self._first_socket),
            "unixsocketperm": "600",
            "appendonly": "yes",
            "appendfsync": "always",  # Or a power cut could take back a card that was shown.
            "save": "",
            "pidfile": "redis.pid",
        }
        arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
        self._child = None
        if (lock := self._take_lock()) is None:
            return
        try:
            _socket_folder(self._folder)  # The system may have swept /tmp since the last launch.
            with self._log.open("ab") as log:
                self._child = subprocess.Popen(
                    [self._program, *arguments],
                    cwd=self._folder,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock],
                    # Out of reach of Ctrl-C, because the workers need it while they stop.
                    start_new_session=True,
                )
        finally:
            os.close(lock)

    def _take_lock(self) -> int | None:
        """Redis inherits this lock and holds it for life, so two never write the same files."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        lock = os.open(self._folder / "redis.lock", os.O_CREAT | os.O_WRONLY, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
            return None
        return lock

    def _is_running(self) -> bool:
        if self._child:
            return self._child.poll() is None
        if (lock := self._take_lock()) is not None:
            os.close(lock)
        return lock is None

    def stop(self) -> None:
        if self._child:
            self._child.terminate()
        else:
            with contextlib.suppress(redis.RedisError), _client(self._socket) as client:
                client.shutdown()
        deadline = time.monotonic() + _STOP_SECONDS
        while self._is_running() and time.monotonic() < deadline:
            time.sleep(0.02)
        if self._child:
            self._child.kill()
            self._child.wait()
        with contextlib.suppress(OSError):
            self._socket.unlink(missing_ok=True)
            if self._socket.parent != self._folder:
                self._socket.parent.rmdir()


def _url(socket: Path) -> str:
    return "unix://" + quote(str(socket))


def _client(socket: Path) -> redis.Redis:
    return redis.Redis.from_url(_url(socket), socket_timeout=2)


def _answers(socket: Path) -> bool:
    with contextlib.suppress(redis.RedisError), _client(socket) as client:
        return bool(client.ping())
    return False


def _socket_folder(folder: Path) -> Path:
    """The folder itself if a socket's path fits there, else one in /tmp that is named after it."""
    if len(bytes(folder / "redis.sock")) <= _MAX_SOCKET_PATH:
        return folder
    short = Path("/tmp") / f"speed-{os.getuid()}-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"
    with contextlib.suppress(FileExistsError):
        short.mkdir(mode=0o700)
    found = short.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise CommandError(
            f"{short} is not a private folder of yours, so Redis cannot put its socket there: "
            "remove it, or choose a shorter SPEED_DATA_DIR."
        )
    return short
