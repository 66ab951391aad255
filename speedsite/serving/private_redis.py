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
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._log = self._folder / "redis.log"
        self._socket = _socket_folder(self._folder) / "redis.sock"
        self._child: subprocess.Popen[bytes] | None = None
        self._retry_at = 0.0
        self.url = "unix://" + quote(str(self._socket))

    def __enter__(self) -> Self:
        self._launch_unless_running()
        deadline = time.monotonic() + _START_SECONDS
        while not self._answers():
            if not self._is_running() and self._data_is_damaged():
                self._launch_unless_running()
            elif not self._is_running() or time.monotonic() > deadline:
                self.stop()
                raise CommandError(f"The private Redis did not start: see {self._log}.")
            time.sleep(0.02)
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def revive(self) -> None:
        if time.monotonic() >= self._retry_at and self._launch_unless_running():
            logger.warning("The private Redis ended and was started again; see %s.", self._log)
            self._retry_at = time.monotonic() + _RETRY_SECONDS

    def _launch_unless_running(self) -> bool:
        options = {
            "port": "0",
            "unixsocket": str(self._socket),
            "unixsocketperm": "600",
            "appendonly": "yes",
            "appendfsync": "everysec",
            "save": "",
            "pidfile": "redis.pid",
        }
        arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
        lock = self._take_lock()
        if lock is None:
            return False
        try:
            self._set_aside_damaged_data()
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
        except OSError as error:
            raise CommandError(f"{self._program} cannot be run ({error.strerror}).") from error
        finally:
            os.close(lock)
        return True

    def _data_is_damaged(self) -> bool:
        """Whether Redis's last words were that it cannot read its files, as after a power cut."""
        return self._log.exists() and b"-check-aof" in self._log.read_bytes()[-600:]

    def _set_aside_damaged_data(self) -> None:
        if self._data_is_damaged():
            kept = Path(tempfile.mkdtemp(prefix="damaged-", dir=self._folder))
            for path in (*self._folder.glob("appendonly*"), self._log):
                path.rename(kept / path.name)
            logger.warning(
                "Redis's files were damaged, and are now in %s. Tables are rebuilt from the "
                "database, and rounds in play are dealt again.",
                kept,
            )

    def _take_lock(self) -> int | None:
        """Redis inherits this lock and holds it for life, so two never write the same files."""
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

    def _answers(self) -> bool:
        with contextlib.suppress(redis.RedisError), self._client() as client:
            return bool(client.ping())
        return False

    def stop(self) -> None:
        if self._child:
            self._child.terminate()
        else:
            with contextlib.suppress(redis.RedisError), self._client() as client:
                client.shutdown()
        deadline = time.monotonic() + _STOP_SECONDS
        while self._is_running() and time.monotonic() < deadline:
            time.sleep(0.02)
        if self._child:
            self._child.kill()
            self._child.wait()
        if self._socket.parent != self._folder:
            with contextlib.suppress(OSError):
                self._socket.parent.rmdir()

    def _client(self) -> redis.Redis:
        return redis.Redis.from_url(self.url, socket_timeout=2)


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
