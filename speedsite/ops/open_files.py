"""The limit on open files, of which every connection takes one."""

import contextlib
import errno
import logging
import math
import os
import resource
import time

from realtime.process import Process

logger = logging.getLogger(__name__)

WANTED_FILES = 65_536
MACOS_OPEN_MAX = 10_240
WARN_EVERY_S = 60


def limit() -> int:
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return WANTED_FILES if soft == resource.RLIM_INFINITY else soft


def raise_limit() -> None:
    """For this process and those that it starts."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its hard limit infinite, and then refuses more than kern.maxfilesperproc.
    for wanted in (WANTED_FILES, WANTED_FILES // 2, MACOS_OPEN_MAX):
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if allowed > limit():
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


class LimitWatch:
    """Twisted and uvloop both turn connections away without a word, so this tries for itself."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._warned_at = -math.inf

    async def check(self) -> None:
        if not _none_left():
            return
        self._process.report_turning_away()
        if time.monotonic() > self._warned_at + WARN_EVERY_S:
            self._warned_at = time.monotonic()
            logger.error(
                "This worker has reached its limit of %d open files, and is turning connections "
                "away: raise the hard limit (ulimit -Hn, or LimitNOFILE), or add workers.",
                limit(),
            )


def _none_left() -> bool:
    try:
        os.close(os.open(os.devnull, os.O_RDONLY))
    except OSError as error:
        return error.errno in (errno.EMFILE, errno.ENFILE)
    return False
