"""Downloads that are written as they are sent, so that their size costs no memory."""

import asyncio
import csv
import io
import json
import threading
import traceback
from collections.abc import AsyncIterator, Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from itertools import chain, islice
from tempfile import SpooledTemporaryFile

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from realtime.cursors import cursor_scope
from realtime.query_timeout import long_queries
from realtime.table_locks import wait_for_tables

ROWS_A_CHUNK = 250
MAX_BYTES_IN_MEMORY = 1024 * 1024
_EXCEL_NEEDS_FOR_UTF8 = "\N{BYTE ORDER MARK}"

# Few, so that exports leave most of the pool's connections to pages.
_readers = ThreadPoolExecutor(4, "speed-export")


def csv_response(
    request: HttpRequest, name: str, headings: Sequence[str], rows: Iterable[Iterable[object]]
) -> StreamingHttpResponse:
    lines = map(_csv_line, chain([headings], rows))
    chunks = _chunks(chain(_EXCEL_NEEDS_FOR_UTF8, lines), rows)
    return _stream(request, name, "text/csv; charset=utf-8", chunks)


def json_response(
    request: HttpRequest, name: str, key: str, items: Iterable[object]
) -> StreamingHttpResponse:
    """An object with one key, which holds the list of `items`."""
    encoded = (
        ("," if index else "") + json.dumps(item, cls=DjangoJSONEncoder)
        for index, item in enumerate(items)
    )
    chunks = _chunks(chain([f'{{"{key}": ['], encoded, ["]}"]), items)
    return _stream(request, name, "application/json", chunks)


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
    request: HttpRequest, name: str, content_type: str, chunks: Generator[str, None, None]
) -> StreamingHttpResponse:
    wait_for_tables()  # Once the download has begun, it is too late for a 503.
    # Under ASGI, Django reads a synchronous iterator to its end before it sends anything.
    body = _ReadAhead(chunks) if isinstance(request, ASGIRequest) else chunks
    response = StreamingHttpResponse(body, content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def _chunks(pieces: Iterator[str], source: Iterable[object]) -> Generator[str, None, None]:
    """However it ends, the cursor behind `source` is closed while its connection is still ours."""
    try:
        while True:
            with long_queries():
                chunk = "".join(islice(pieces, ROWS_A_CHUNK))
            if not chunk:
                return
            yield chunk
    except Exception as error:
        traceback.clear_frames(error.__traceback__)  # They hold the cursor too.
        raise
    finally:
        if isinstance(source, Generator):
            source.close()


class _ReadAhead:
    """Reads at the database's pace into a file, so that a slow client holds no connection."""

    def __init__(self, chunks: Generator[str, None, None]) -> None:
        self._chunks = chunks
        self._spool = SpooledTemporaryFile(MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        self._spool_lock = threading.Lock()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        await sync_to_async(_give_back_connection)()  # The request's.
        sizes: asyncio.Queue[int] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        fill = sync_to_async(self._fill, thread_sensitive=False, executor=_readers)
        filling = loop.create_task(fill(lambda n: loop.call_soon_threadsafe(sizes.put_nowait, n)))
        filling.add_done_callback(lambda _: sizes.put_nowait(0))
        sent = 0
        try:
            while size := await sizes.get():
                with self._spool_lock:
                    self._spool.seek(sent)
                    chunk = self._spool.read(size)
                sent += size
                yield chunk
            await filling
        finally:
            self.close()

    def close(self) -> None:
        with self._spool_lock:
            self._spool.close()

    def _fill(self, announce: Callable[[int], object]) -> None:
        """On a thread of its own, so the transaction ends here however the request does."""
        try:
            with cursor_scope(), closing(self._chunks):
                for chunk in self._chunks:
                    with self._spool_lock:
                        if self._spool.closed:  # The client has left.
                            return
                        self._spool.seek(0, io.SEEK_END)
                        announce(self._spool.write(chunk.encode()))
        finally:
            _give_back_connection()


def _give_back_connection() -> None:
    if not connection.in_atomic_block:
        connection.close()
