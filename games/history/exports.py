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
from datetime import date, datetime
from functools import partial
from itertools import chain, islice
from tempfile import SpooledTemporaryFile, TemporaryDirectory, TemporaryFile
from uuid import UUID

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from xlsxwriter import Workbook

from realtime.db.cursors import cursor_scope
from realtime.db.query_timeout import long_queries
from realtime.db.sql_table_locks import wait_for_tables

ROWS_A_CHUNK = 250
MAX_BYTES_IN_MEMORY = 1024 * 1024
_EXCEL_NEEDS_FOR_UTF8 = "\N{BYTE ORDER MARK}"
_XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_XLSX_OPTIONS = {
    "constant_memory": True,
    # What a player typed stays text.
    "strings_to_formulas": False,
    "strings_to_urls": False,
    # A spreadsheet's times have no zone, so the cell's format names it.
    "remove_timezone": True,
    "default_date_format": 'yyyy-mm-dd hh:mm:ss "UTC"',
}

# Few, so that exports leave most of the pool's connections to pages.
_readers = ThreadPoolExecutor(4, "speed-export")


def csv_response(
    request: HttpRequest,
    name: str,
    headings: Sequence[str | date],
    rows: Iterable[Iterable[object]],
) -> StreamingHttpResponse:
    lines = chain(_EXCEL_NEEDS_FOR_UTF8, map(_csv_line, chain([headings], rows)))
    return _stream(request, name, "text/csv; charset=utf-8", _chunks(map(str.encode, lines), rows))


def xlsx_response(
    request: HttpRequest,
    name: str,
    headings: Sequence[str | date],
    rows: Iterable[Iterable[object]],
) -> StreamingHttpResponse:
    """For Excel, which in many languages opens a CSV as one column."""
    return _stream(request, name, _XLSX_TYPE, _chunks(_workbook(headings, rows), rows))


SPREADSHEETS = {"csv": csv_response, "xlsx": xlsx_response}


def json_response(
    request: HttpRequest, name: str, key: str, items: Iterable[object]
) -> StreamingHttpResponse:
    """An object with one key, which holds the list of `items`."""
    encoded = (
        ("," if index else "") + json.dumps(item, cls=DjangoJSONEncoder)
        for index, item in enumerate(items)
    )
    pieces = chain([f'{{"{key}": ['], encoded, ["]}"])
    return _stream(request, name, "application/json", _chunks(map(str.encode, pieces), items))


def _csv_line(row: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_csv_cell, row))
    return line.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    # A spreadsheet runs "=1+1" as a formula, and reads "007" as a number. An apostrophe stops both.
    if isinstance(value, str) and value and not value[0].isalpha():
        return f"'{value}"
    return value


def _workbook(headings: Sequence[str | date], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """Nothing can be sent until the end, so each row yields b"", where the caller can stop."""
    with TemporaryDirectory() as folder, TemporaryFile() as file:
        with Workbook(file, _XLSX_OPTIONS | {"tmpdir": folder}) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, map(str, headings), book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            widths = [len(str(heading)) for heading in headings]
            for number, row in enumerate(rows, 1):
                cells = [_xlsx_cell(value) for value in row]
                sheet.write_row(number, 0, cells)
                widths = [max(w, len(str(cell))) for w, cell in zip(widths, cells, strict=True)]
                yield b""
            for column, width in enumerate(widths):  # A time that does not fit shows as "###".
                sheet.set_column(column, column, width + 2)
        file.seek(0)
        yield from iter(partial(file.read, MAX_BYTES_IN_MEMORY // ROWS_A_CHUNK), b"")


def _xlsx_cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.replace(microsecond=0)
    return str(value) if isinstance(value, UUID | date) else value


def _stream(
    request: HttpRequest, name: str, content_type: str, chunks: Generator[bytes, None, None]
) -> StreamingHttpResponse:
    wait_for_tables()  # Once the download has begun, it is too late for a 503.
    # Under ASGI, Django reads a synchronous iterator to its end before it sends anything.
    body = _ReadAhead(chunks) if isinstance(request, ASGIRequest) else chunks
    response = StreamingHttpResponse(body, content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def _chunks(pieces: Iterator[bytes], source: Iterable[object]) -> Generator[bytes, None, None]:
    """However it ends, the cursor behind `source` is closed before its connection is returned."""
    try:
        while True:
            with long_queries():
                batch = list(islice(pieces, ROWS_A_CHUNK))
            if not batch:
                return
            yield b"".join(batch)
    except Exception as error:
        traceback.clear_frames(error.__traceback__)  # They hold the cursor too.
        raise
    finally:
        for each in source, pieces:
            if isinstance(each, Generator):
                each.close()


class _ReadAhead:
    """Reads at the database's pace into a file, so that a slow client holds no connection."""

    def __init__(self, chunks: Generator[bytes, None, None]) -> None:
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

    def _fill(self, on_write: Callable[[int], object]) -> None:
        """On a thread of its own, so the transaction ends here however the request does."""
        try:
            with cursor_scope(), closing(self._chunks):
                for chunk in self._chunks:
                    with self._spool_lock:
                        if self._spool.closed:  # The client has left.
                            return
                        if chunk:
                            self._spool.seek(0, io.SEEK_END)
                            on_write(self._spool.write(chunk))
        finally:
            _give_back_connection()


def _give_back_connection() -> None:
    if not connection.in_atomic_block:
        connection.close()
