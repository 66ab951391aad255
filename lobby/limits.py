"""Rate limits, counted in SQL because every process shares it and Redis is optional."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import ngettext

from lobby.models import Tally
from realtime.access.clients import client_at


class TooManyError(Exception):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = math.ceil(wait.total_seconds())
        minutes = math.ceil(self.seconds / 60)
        message = ngettext(
            "Too many tries. Wait %(count)s minute and try again.",
            "Too many tries. Wait %(count)s minutes and try again.",
            minutes,
        )
        super().__init__(message % {"count": minutes})


class Limit(NamedTuple):
    name: str
    most: int
    minutes: int

    def spend(self, *who: object, uses: int = 1) -> None:
        """Count `uses` by `who`, or raise `TooManyError`."""
        if not settings.SPEED_RATE_LIMITS:
            return
        now = timezone.now()
        fresh = {"count": 0, "expires_at": now + timedelta(minutes=self.minutes)}
        with transaction.atomic():
            tallies = Tally.objects.select_for_update()
            tally, _ = tallies.get_or_create(key=self._key(who), defaults=fresh)
            if tally.expires_at <= now:
                tally = Tally(key=tally.key, **fresh)
            if tally.count + uses > self.most:
                raise TooManyError(tally.expires_at - now)
            tally.count += uses
            tally.save()

    def check(self, *who: object) -> None:
        """Raise `TooManyError` if `who` has no use left. Counts nothing."""
        now = timezone.now()
        spent = Tally.objects.filter(key=self._key(who), count__gte=self.most, expires_at__gt=now)
        if settings.SPEED_RATE_LIMITS and (tally := spent.first()):
            raise TooManyError(tally.expires_at - now)

    def refund(self, *who: object) -> None:
        """Take back one use, for a try that turned out to be right."""
        Tally.objects.filter(key=self._key(who), count__gt=0).update(count=F("count") - 1)

    def _key(self, who: tuple[object, ...]) -> str:
        # Hashed, so that the table holds no address and nothing that was typed as a name.
        return salted_hmac(self.name, repr(who), algorithm="sha256").hexdigest()


WRONG_CODES = Limit("wrong invite codes", most=100, minutes=10)
"""Room for a class's typos. At this pace, guessing one of 100 open invites takes 11 weeks."""


def spend_all(uses: Mapping[Limit, object]) -> None:
    """Spend from every limit or from none, so a refused try drains nothing that others share."""
    if settings.SPEED_RATE_LIMITS:
        with transaction.atomic():
            for limit in sorted(uses):  # One order, so that two requests cannot deadlock.
                limit.spend(uses[limit])


@contextmanager
def guess(uses: Mapping[Limit, object]) -> Iterator[None]:
    """Count a try only if it raises. It is spent first, so that parallel tries gain nothing."""
    spend_all(uses)
    yield
    for limit, who in uses.items():
        limit.refund(who)


def browser(request: HttpRequest) -> tuple[str, str]:
    """Tells apart the phones behind one address. A script can fake it: never limit by it alone."""
    return address(request), request.META.get("CSRF_COOKIE", "")


def address(request: HttpRequest) -> str:
    return client_at(request.META.get("REMOTE_ADDR", ""))


def forget_expired() -> None:
    Tally.objects.filter(expires_at__lte=timezone.now()).delete()


class TooManyMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, TooManyError):
            return None
        response = render(request, "429.html", {"reason": error}, status=429)
        response["Retry-After"] = error.seconds
        return response
