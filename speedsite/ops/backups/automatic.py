"""One backup a day, and one before migrating. `serve` takes them where they hold up no taps."""

import contextlib
import fcntl
import logging
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import Error, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from realtime.process.priority import lower_thread_priority
from speedsite.ops.backups.writing import back_up

logger = logging.getLogger(__name__)

# A laptop is asleep or off at most hours, so there is no set time of day.
CHECK_S = 600
UPGRADE_BACKUP_LIFE = timedelta(days=30)
_DAILY, _BEFORE_UPGRADE = "speed-daily-", "speed-before-upgrade-"
_DAY = "[0-9]" * 8


def start() -> None:
    if settings.SPEED_DAILY_BACKUPS:
        threading.Thread(target=_repeat, name="speed-backup", daemon=True).start()


def back_up_if_due(folder: Path, keep: int, today: date) -> None:
    """Older ones go only once today's is written."""
    target = folder / f"{_DAILY}{today:%Y%m%d}.zip"
    with _locked(folder):
        if not target.exists():
            _write(target)
        others = sorted(set(folder.glob(f"{_DAILY}{_DAY}.zip")) - {target}, reverse=True)
        for old in others[keep - 1 :]:
            old.unlink()
        oldest = f"{_BEFORE_UPGRADE}{today - UPGRADE_BACKUP_LIFE:%Y%m%d}"
        for old in folder.glob(f"{_BEFORE_UPGRADE}{_DAY}-*.zip"):
            if old.name < oldest:
                old.unlink()


def back_up_before_migrating() -> Path:
    """Named by the migrations so far, or one that fails at every start would fill the disk."""
    applied = len(MigrationRecorder(connection).applied_migrations())
    name = f"{_BEFORE_UPGRADE}{timezone.now():%Y%m%d}-{applied}.zip"
    target: Path = settings.SPEED_BACKUP_DIR / name
    with _locked(target.parent):
        _write(target)
    return target


def set_earlier_ones_aside() -> Path | None:
    """For a new site, whose own would push them out within a week. Gives where they now are."""
    folder = settings.SPEED_BACKUP_DIR
    earlier = [*folder.glob(f"{_DAILY}{_DAY}.zip"), *folder.glob(f"{_BEFORE_UPGRADE}*.zip")]
    if not earlier:
        return None
    kept = Path(tempfile.mkdtemp(prefix="earlier-site-", dir=folder))
    for backup in earlier:
        backup.rename(kept / backup.name)
    return kept


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Servers may share the folder.
        yield


def _write(target: Path) -> None:
    drafts = target.with_name(".unfinished")
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(drafts)  # Left by a server that was stopped halfway.
    back_up(drafts / target.name, make_folder=True)
    (drafts / target.name).replace(target)
    drafts.rmdir()


def _repeat() -> None:
    lower_thread_priority()
    folder = settings.SPEED_BACKUP_DIR
    while True:
        try:
            back_up_if_due(folder, settings.SPEED_DAILY_BACKUPS, timezone.now().date())
        except (OSError, Error, CommandError) as error:
            why = str(error).partition("\n")[0]
            logger.error("The daily backup to %s failed, and will be tried again: %s", folder, why)
        except Exception:
            logger.exception("The daily backup to %s failed, and will be tried again.", folder)
        connection.close()
        time.sleep(CHECK_S)
