"""Logging to stderr: what went wrong and what the site did about it, but no line per request."""

import logging
import re
from typing import Any

from speedsite.diagnostics.pages import EXPLAINED
from speedsite.outage import is_outage

_SECRET_PATH = re.compile(r"(/[iI]/|/replay/|/accounts/(?:password|welcome)/)[^\s']+")


def _shorten_refusals(record: logging.LogRecord) -> bool:
    """A request that Django refused is the client's mistake: one line, no traceback."""
    if record.name.startswith("django.security"):
        if EXPLAINED in getattr(getattr(record, "request", None), "META", ()):
            return False
        message = record.getMessage().replace(" ALLOWED_HOSTS", " SPEED_ALLOWED_HOSTS")
        record.msg, record.args, record.exc_info = message, None, None
    return True


def _shorten_outages(record: logging.LogRecord) -> bool:
    """An outage is no bug, and needs no traceback."""
    error = record.exc_info[1] if record.exc_info else None
    if is_outage(error):
        reason = str(error).partition("\n")[0]
        record.msg, record.args, record.exc_info = f"{record.getMessage()} ({reason})", None, None
    return True


def _hide_secret_paths(record: logging.LogRecord) -> bool:
    """An invite's code and the tokens of links are in the path, which Django logs."""
    if record.name.startswith("django"):
        record.msg, record.args = _SECRET_PATH.sub(r"\1...", record.getMessage()), None
    return True


def logging_config(*, debug: bool) -> dict[str, Any]:
    ours = {name: {"level": "INFO"} for name in ("games", "lobby", "realtime", "speedsite")}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
        "handlers": {
            "stderr": {
                "class": "logging.StreamHandler",
                "formatter": "line",
                "filters": [_shorten_refusals, _shorten_outages, _hide_secret_paths],
            }
        },
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": ours
        | {
            "django": {"handlers": [], "level": "INFO" if debug else "WARNING"},
            "psycopg.pool": {"level": "ERROR"},  # It reports every retry during an outage.
            "django.request": {"level": "WARNING" if debug else "ERROR"},
        },
    }
