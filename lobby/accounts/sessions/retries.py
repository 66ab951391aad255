"""Retries a request that raced with a merge, a sign-up or a deletion.

Each of those locks its users first, and is one transaction. A request that read a user just
before it then fails on a missing row, a constraint or a deadlock. That request is run again, and
gets the answer that it would have had a moment later.
"""

import logging
from http import HTTPStatus
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

logger = logging.getLogger(__name__)

RETRIES = 3
RETRIES_LEFT = "speed.retries_left"
DEADLOCK = "40P01"


class _Retry(HttpResponse):
    status_code = HTTPStatus.SERVICE_UNAVAILABLE  # So that no middleware saves anything for it.


class RetryMixin(MiddlewareMixin):
    """For the middleware that loads the session, so that each try loads the user again."""

    async_capable = False

    def __call__(self, request: HttpRequest) -> Any:
        request.META[RETRIES_LEFT] = RETRIES
        while isinstance(response := super().__call__(request), _Retry):
            request.META[RETRIES_LEFT] -= 1
            vars(request).pop("_cached_user", None)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """A bug fails every time, and so is still reported."""
        if not (request.META[RETRIES_LEFT] and _may_be_a_race(error)):
            return None
        route = request.resolver_match and request.resolver_match.view_name
        logger.info("Running %s again after %s.", route, type(error).__qualname__)
        return _Retry()


def _may_be_a_race(error: Exception) -> bool:
    return (
        isinstance(error, IntegrityError | ObjectDoesNotExist)
        or type(error) is DatabaseError  # A save that found no row to update.
        or getattr(error.__cause__, "sqlstate", None) == DEADLOCK
    )
