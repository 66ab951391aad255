"""One backup a day. `serve` takes it in its own process, where it holds up no worker's taps."""

import contextlib
import fcntl
import logging
import shutil
import threading
import time
from datetime import date
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import Error, connection
from django.utils import timezone

from realtime.priority import lower_thread_priority
from speedsite.backups import back_up

logger = logging.getLogger(__name__)

# A laptop is asleep or off at most hours, so there is no set time of day.
CHECK_S = 600
_NAMES = f"speed-daily-{'[0-9]' * 8}.zip"


def start() -> None:
    if settings.SPEED_DAILY_BACKUPS:
        threading.Thread(target=_repeat, name="speed-backup", daemon=True).start()


def back_up_if_due(folder: Path, keep: int, today: date) -> None:
    """Older ones go only once today's is written."""
    target, drafts = folder / f"speed-daily-{today:%Y%m%d}.zip", folder / ".unfinished"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Servers may share the folder.
        if not target.exists():
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(drafts)  # Left by a server that was stopped halfway.
            back_up(drafts / target.name, make_folder=True)
            (drafts / target.name).rename(target)
            drafts.rmdir()
        others = sorted(set(folder.glob(_NAMES)) - {target}, reverse=True)
        for old in others[keep - 1 :]:
            old.unlink()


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
