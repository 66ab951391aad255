"""A page that needs the database while it is down, locked or full says so, in place of a crash."""

import sys

from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.exceptions import SessionInterrupted
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.defaults import bad_request, server_error

from realtime.db import outages
from speedsite.http.diagnostics.pages import unknown_host


def is_outage(error: BaseException | None) -> bool:
    return outages.is_outage(_unwrap(error))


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
    outages.note(_unwrap(error))
    # Without the request, whose user would be looked up in the database again.
    return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "10"})


def _unwrap(error: BaseException | None) -> BaseException | None:
    while isinstance(error, SessionInterrupted | UpdateError):
        error = error.__context__
    return error
