"""A page that needs the database while it is down, locked or full says so, in place of a crash."""

import math
import sqlite3
import sys
import time

from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.exceptions import SessionInterrupted
from django.core.exceptions import DisallowedHost
from django.db import DatabaseError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.defaults import bad_request, server_error

from speedsite.diagnostics.pages import unknown_host

_NO_ROOM = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, "53100", "58030"}  # disk_full, io_error
_OUTAGES = _NO_ROOM | {
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    "25006",  # read_only_sql_transaction
    "53200",  # out_of_memory
    "55P03",  # lock_not_available
    "57014",  # query_canceled, as by the server's own statement_timeout
}

_found_full_at = -math.inf


def is_outage(error: BaseException | None) -> bool:
    error = _unwrap(error)
    if isinstance(error, DatabaseError) and _code(error) in _OUTAGES:
        return True
    # SQLite raises the same error for a missing table or column, which is a bug.
    return isinstance(error, OperationalError) and any(
        word in str(error) for word in ("connect", "locked", "shutting down")
    )


def seconds_since_full() -> float:
    """Since a page in this process last found no room for a write."""
    return time.monotonic() - _found_full_at


def failure_page(request: HttpRequest) -> HttpResponse:
    """The site's `handler500`, which unlike `process_exception` also sees middleware's errors."""
    error = sys.exception()
    return _outage_page(error) if is_outage(error) else server_error(request)


def bad_request_page(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The site's `handler400`. Django blames the client for a session that cannot be saved."""
    if isinstance(exception, DisallowedHost):
        return unknown_host(request)
    return _outage_page(exception) if is_outage(exception) else bad_request(request, exception)


def _outage_page(error: BaseException | None) -> HttpResponse:
    global _found_full_at
    if _code(_unwrap(error)) in _NO_ROOM:
        _found_full_at = time.monotonic()
    # Without the request, whose user would be looked up in the database again.
    return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "10"})


def _unwrap(error: BaseException | None) -> BaseException | None:
    while isinstance(error, SessionInterrupted | UpdateError):
        error = error.__context__
    return error


def _code(error: BaseException | None) -> int | str | None:
    """SQLite's primary result code, or PostgreSQL's SQLSTATE."""
    cause = error.__cause__ if error else None
    if code := getattr(cause, "sqlite_errorcode", 0):
        return code & 0xFF
    return getattr(cause, "sqlstate", None)
