"""Downloads that are written as they are sent, so that their size costs no memory."""

import csv
import io
import json
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

ROWS_A_CHUNK = 250
_EXCEL_NEEDS_FOR_UTF8 = "\N{BYTE ORDER MARK}"


def csv_response(
    request: HttpRequest, name: str, headings: Sequence[str], rows: Iterable[Iterable[object]]
) -> StreamingHttpResponse:
    lines = map(_csv_line, chain([headings], rows))
    return _stream(request, name, "text/csv; charset=utf-8", chain(_EXCEL_NEEDS_FOR_UTF8, lines))


def json_response(
    request: HttpRequest, name: str, key: str, items: Iterable[object]
) -> StreamingHttpResponse:
    """An object with one key, which holds the list of `items`."""
    encoded = (
        ("," if index else "") + json.dumps(item, cls=DjangoJSONEncoder)
        for index, item in enumerate(items)
    )
    return _stream(request, name, "application/json", chain([f'{{"{key}": ['], encoded, ["]}"]))


def _csv_line(row: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, row))
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    # A spreadsheet runs "=1+1" as a formula, and reads "007" as a number. An apostrophe stops both.
    if isinstance(value, str) and value and not value[0].isalpha():
        return f"'{value}"
    return value


def _stream(
    request: HttpRequest, name: str, content_type: str, pieces: Iterator[str]
) -> StreamingHttpResponse:
    chunks = iter(lambda: "".join(islice(pieces, ROWS_A_CHUNK)), "")
    # Under ASGI, Django reads a synchronous iterator to its end before it sends anything.
    body = _one_at_a_time(chunks) if isinstance(request, ASGIRequest) else chunks
    response = StreamingHttpResponse(body, content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


async def _one_at_a_time(chunks: Iterator[str]) -> AsyncIterator[str]:
    while chunk := await sync_to_async(lambda: next(chunks, ""))():
        yield chunk
