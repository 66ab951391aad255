"""A copy of each release's static files, which no later release's `collectstatic` touches."""

import fcntl
import shutil
import time
from pathlib import Path
from typing import IO

from django.conf import settings

KEEP_S = 7 * 24 * 3600
MAX_UNUSED = 5
_LOCK, _UNUSED = ".lock", ".unused"


def keep(collected: Path, fingerprint: str) -> Path:
    folder: Path = settings.SPEED_STATIC_SETS / fingerprint[:16]
    if not folder.exists():
        draft = folder.with_name(".unfinished")
        shutil.rmtree(draft, ignore_errors=True)
        folder.parent.mkdir(exist_ok=True)
        shutil.copytree(collected, draft)
        draft.rename(folder)
    return folder


def use(folder: Path) -> IO[str]:
    """The set is in use until the file that this gives is closed."""
    lock = (folder / _LOCK).open("w")
    fcntl.flock(lock, fcntl.LOCK_SH)
    (folder / _UNUSED).unlink(missing_ok=True)
    return lock


def prune() -> None:
    """A set's age counts from when it is first found unused: a killed server records nothing."""
    folders = settings.SPEED_STATIC_SETS.glob("[0-9a-f]*/")
    unused = [(_unused_since(folder), folder) for folder in folders if not _is_in_use(folder)]
    for rank, (since, folder) in enumerate(sorted(unused, reverse=True)):
        if rank >= MAX_UNUSED or time.time() - since > KEEP_S:
            # Renamed first, so that half a set is never taken for a whole one.
            doomed = folder.with_name(".unfinished")
            shutil.rmtree(doomed, ignore_errors=True)
            shutil.rmtree(folder.rename(doomed))


def _is_in_use(folder: Path) -> bool:
    with (folder / _LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _unused_since(folder: Path) -> float:
    if not (mark := folder / _UNUSED).exists():
        mark.touch()
    return mark.stat().st_mtime
