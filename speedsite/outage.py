"""A page that needs the database while it is down or locked says so, in place of a crash."""

import sys

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.defaults import server_error


def is_outage(error: BaseException | None) -> bool:
    # SQLite raises the same error for a missing table or column, which is a bug.
    return isinstance(error, OperationalError) and any(
        word in str(error) for word in ("connect", "locked", "shutting down")
    )


def failure_page(request: HttpRequest) -> HttpResponse:
    """The site's `handler500`, which unlike `process_exception` also sees middleware's errors."""
    if not is_outage(sys.exception()):
        return server_error(request)
    # Without the request, whose user would be looked up in the database again.
    return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "10"})
