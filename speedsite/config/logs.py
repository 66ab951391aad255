"""Logging to stderr: what went wrong and what the site did about it, but no line per request."""

import logging
from typing import Any


def _shorten_refusals(record: logging.LogRecord) -> bool:
    """A request that Django refused is the client's mistake: one line, no traceback."""
    if record.name.startswith("django.security"):
        message = record.getMessage().replace(" ALLOWED_HOSTS", " SPEED_ALLOWED_HOSTS")
        record.msg, record.args, record.exc_info = message, None, None
    return True


def logging_config(*, debug: bool) -> dict[str, Any]:
    ours = {name: {"level": "INFO"} for name in ("games", "lobby", "speedsite")}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
        "handlers": {
            "stderr": {
                "class": "logging.StreamHandler",
                "formatter": "line",
                "filters": [_shorten_refusals],
            }
        },
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": ours
        | {
            "django": {"handlers": [], "level": "INFO" if debug else "WARNING"},
            "django.request": {"level": "WARNING" if debug else "ERROR"},
        },
    }
