"""The .xlsx downloads, as a spreadsheet reads them."""

import asyncio
import tempfile
import threading
from itertools import count

from asgiref.sync import async_to_sync, sync_to_async
from django.test import AsyncRequestFactory
from openpyxl.utils.escape import unescape

from games.history.exports import xlsx_response
from tests.site.conftest import played
from tests.site.spreadsheets import assert_offers_both, sheet_of


def test_history_has_the_rows_of_its_csv_as_numbers_times_and_text(mia, leo):
    played(mia, leo, 0, 1, 0, 0, 0)
    played(leo, mia, 1)

    assert_offers_both(mia, "/history/", "/history/export")


def test_text_stays_text(rf):
    texts = ["=1+1", "{=1+1}", "007", "1e3", "http://a.example", "mailto:a@b", " a\n", "#N/A"]
    texts += ["<r><t>a</t></r>", "a\x00\x1b\uffff", "_x0041_", "מיה 🦊"]

    body = xlsx_response(rf.get("/"), "x.xlsx", ["a"], ([text] for text in texts)).getvalue()

    cells = sheet_of(body)["A"][1:]
    assert [unescape(cell.value) for cell in cells] == texts
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_a_long_one_is_written_off_the_event_loop_and_arrives_whole():
    threads = set()

    def rows():
        for number in range(600):
            threads.add(threading.current_thread())
            yield [number]

    @async_to_sync
    async def fetch():
        request = AsyncRequestFactory().get("/")
        response = await sync_to_async(xlsx_response)(request, "n.xlsx", ["n"], rows())
        return b"".join([part async for part in response]), threading.current_thread()

    body, loop_thread = fetch()

    assert list(sheet_of(body).values)[1:] == [(number,) for number in range(600)]
    assert loop_thread not in threads


def test_one_whose_client_leaves_stops_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    @async_to_sync
    async def leave():
        loop, begun = asyncio.get_running_loop(), asyncio.Event()

        def rows():
            loop.call_soon_threadsafe(begun.set)
            yield from ([number] for number in count())

        request = AsyncRequestFactory().get("/")
        response = await sync_to_async(xlsx_response)(request, "n.xlsx", ["n"], rows())
        waiting = asyncio.ensure_future(anext(aiter(response), None))
        await begun.wait()
        assert list(tmp_path.iterdir())
        await sync_to_async(response._resource_closers[0])()
        assert await asyncio.wait_for(waiting, 20) is None

    leave()

    assert list(tmp_path.iterdir()) == []
