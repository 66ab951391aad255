"""`/healthz`: whether the database takes reads and writes, and the store answers."""

import asyncio

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from games.live.arbiter import arbiter_of
from realtime import db, runtime
from realtime.db.write_check import writes
from realtime.errors import UnavailableError

ANSWER_WITHIN_S = 3


@never_cache
async def healthz(request: HttpRequest) -> HttpResponse:
    process = await runtime.start()
    checks = {"database": _check_database(), "store": arbiter_of(process).store.overdue(0)}
    answers = await asyncio.gather(
        *(asyncio.wait_for(check, ANSWER_WITHIN_S) for check in checks.values()),
        return_exceptions=True,
    )
    for answer in answers:
        if isinstance(answer, Exception) and not isinstance(
            answer, UnavailableError | TimeoutError
        ):
            raise answer
    up = {name: not isinstance(a, Exception) for name, a in zip(checks, answers, strict=True)}
    up["store"] = up["store"] and process.lease.held
    return JsonResponse(up, status=200 if all(up.values()) else 503)


async def _check_database() -> None:
    await db.read(_ask_database)
    if not await writes.passes():
        raise UnavailableError("The database takes no writes.")


def _ask_database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
